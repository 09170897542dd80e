//! The real Flux, Helmfile and Argo CD give the pods of `fixtures/layered` the tolerations that we do.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Project, items, repo, text, tolerating};

/// The parts of Argo CD's interface that a request for one Helm source needs.
const PROTOCOL: &str = r#"syntax = "proto3";
package repository;
message Repository { string repo = 1; }
message Parameter { string name = 1; string value = 2; }
message Raw { bytes raw = 1; }
message Helm { repeated string valueFiles = 1; repeated Parameter parameters = 2; string values = 4; Raw valuesObject = 10; }
message Source { string repoURL = 1; string path = 2; Helm helm = 7; }
message Request { Repository repo = 1; string revision = 2; bool noCache = 3; string appName = 5; Source applicationSource = 10; }
message Response { repeated string manifests = 1; }
service RepoServerService { rpc GenerateManifest(Request) returns (Response); }
"#;

/// With only one of the files or folders that declare releases.
fn layered(kept: &str) -> Project {
    let project = Project::copy_of(&repo("fixtures/layered")).in_git();
    for other in
        ["flux", "helmfile.yaml.gotmpl", "argo/string.yaml", "argo/object.yaml"].iter().filter(|other| **other != kept)
    {
        output(&project, &format!("rm -r {other}"));
    }
    project
}

fn output(project: &Project, script: &str) -> String {
    let output = project.shell(script);
    assert_eq!(output.code, 0, "{script}: {output:?}");
    output.stdout
}

/// Holds both our ways to the `real` manifests: with Helm, and by the merged values alone.
fn assert_agrees(project: &Project, real: &str) {
    let real = tolerating(&Project::new().pipe("inventory - --format json", real).json());
    assert!(real.len() >= 5, "{real:?}");
    assert_eq!(project.workloads("--render"), real);

    let mut inventory = project.inventory("");
    for workload in inventory["workloads"].as_array_mut().unwrap() {
        if let Some(name) = workload["component"].as_str().and_then(|path| path.strip_prefix("values.")) {
            workload["name"] = name.into();
        }
    }
    assert_eq!(tolerating(&inventory), real);
}

#[test]
#[ignore = "needs flux, helm and kustomize"]
fn flux_builds_the_same() {
    let project = layered("flux");
    output(&project, "rm -r values");
    let built = output(
        &project,
        "flux build kustomization apps --path flux/prod --kustomization-file flux/cluster/apps.yaml --dry-run",
    );
    let objects: Vec<_> =
        serde_yaml::Deserializer::from_str(&built).map(|own| Value::deserialize(own).unwrap()).collect();
    let of_kind = |kind: &'static str| objects.iter().filter(move |object| object["kind"] == kind);

    // `flux build` renders no HelmRelease, so Helm is given its layers in the order that the helm-controller documents.
    let (release, map) = (of_kind("HelmRelease").next().unwrap(), of_kind("ConfigMap").next().unwrap());
    let keys =
        items(&release["spec"]["valuesFrom"]).iter().map(|from| from["valuesKey"].as_str().unwrap_or("values.yaml"));
    let layers = keys.map(|key| text(&map["data"][key]).to_owned()).chain([release["spec"]["values"].to_string()]);
    let (scratch, mut command) = (Project::new(), String::from("helm template chart"));
    for (number, layer) in layers.enumerate() {
        scratch.write(&number.to_string(), layer);
        command += &format!(" -f {}", scratch.path(&number.to_string()).display());
    }
    let plain: String = of_kind("Deployment").map(|object| format!("\n---\n{object}")).collect();
    assert_agrees(&project, &(output(&project, &command) + &plain));
}

#[test]
#[ignore = "needs helmfile and helm"]
fn helmfile_renders_the_same() {
    let project = layered("helmfile.yaml.gotmpl");
    output(&project, "rm values/second.yaml");
    assert_agrees(&project, &output(&project, "helmfile --environment prod template --skip-deps"));
}

#[test]
#[ignore = "needs helmfile and helm"]
fn helmfile_inherits_switches_and_renders_the_same() {
    let project = Project::copy_of(&repo("fixtures/helmfile-features")).in_git();
    let real = output(&project, "helmfile --environment prod template --skip-deps");
    let real = tolerating(&Project::new().pipe("inventory - --format json", real).json());
    assert_eq!(real.len(), 10, "{real:?}");
    assert_eq!(project.workloads(""), real);
}

/// A server of the test's own, on loopback.
struct Server(Child);

impl Server {
    fn start(command: &mut Command, port: u16) -> Self {
        let server = Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        for _ in 0..600 {
            if TcpStream::connect(("127.0.0.1", port)).is_ok() {
                return server;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        panic!("{command:?} does not listen");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs argocd, redis-server, grpcurl and helm"]
fn argo_cd_renders_the_same() {
    let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [cache, port, metrics] = listeners.map(|listener| listener.local_addr().unwrap().port());
    let home = Project::new().with("argo.proto", PROTOCOL);
    let _cache = Server::start(
        Command::new("redis-server")
            .args(["--bind", "127.0.0.1", "--save", "", "--port", &cache.to_string()])
            .current_dir(home.path("")),
        cache,
    );
    let flags = format!(
        "--disable-tls --address 127.0.0.1 --port {port} --metrics-address 127.0.0.1 --metrics-port {metrics} --redis 127.0.0.1:{cache}"
    );
    let mut renderer = Command::new("argocd");
    renderer.args(flags.split(' ')).env("ARGOCD_BINARY_NAME", "argocd-repo-server").env("ARGOCD_GPG_ENABLED", "false");
    renderer
        .env("ARGOCD_ASK_PASS_SOCK", home.path("ask.sock"))
        .env("ARGOCD_PLUGINSOCKFILEPATH", home.path("plugins"))
        .env("TMPDIR", home.path(""));
    let _renderer = Server::start(&mut renderer, port);

    for file in ["argo/string.yaml", "argo/object.yaml"] {
        let project = layered(file);
        output(&project, "git add . && git -c user.name=a -c user.email=a@example.com commit -qm a");
        let address = format!("file://{}", project.path("").display());
        let mut source = serde_yaml::from_str::<Value>(&project.read(file)).unwrap()["spec"]["source"].take();
        source["repoURL"] = address.as_str().into();
        if let Some(values) = source["helm"].get_mut("valuesObject") {
            home.write("values.json", values.to_string());
            *values = json!({"raw": output(&home, "base64 -w0 values.json")});
        }
        let request = json!({"repo": {"repo": address}, "revision": "HEAD", "noCache": true, "appName": "layers", "applicationSource": source});
        home.write("request.json", request.to_string());
        let call = format!(
            "grpcurl -plaintext -proto argo.proto -d @ 127.0.0.1:{port} repository.RepoServerService/GenerateManifest <request.json"
        );
        let response: Value = serde_json::from_str(&output(&home, &call)).unwrap();
        assert_agrees(&project, &items(&response["manifests"]).iter().map(text).collect::<Vec<_>>().join("\n---\n"));
    }
}
