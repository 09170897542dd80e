//! What the name of a cloud's machine type or node image says about the architecture and the operating system.

use super::keys;
use super::node::Node;

pub(crate) const ARM: &str = "arm64";
const X86: &str = "amd64";

/// For the instance types of AWS and their families, and the machine types of Google Cloud, Azure and Oracle.
pub(crate) fn architecture_of_type(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let is_arm = match name.strip_prefix("standard_") {
        Some(size) => is_arm_on_azure(size)?,
        None if name.starts_with("vm.") || name.starts_with("bm.") => is_arm_on_oracle(&name)?,
        None if name.contains('.') || !name.contains('-') => is_arm_on_aws(name.split('.').next()?)?,
        None => is_arm_on_google(&name)?,
    };
    Some(if is_arm { ARM } else { X86 })
}

/// A family is some letters, a generation and its options, of which `g` for Graviton comes first: `m7gd`.
fn is_arm_on_aws(family: &str) -> Option<bool> {
    let generation = family.find(|letter: char| letter.is_ascii_digit()).filter(|at| (1..=3).contains(at))?;
    let options = family[generation..].trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_arm = family == "a1" || options.starts_with('g') || options.contains("-gb");
    (!family.starts_with("mac")).then_some(is_arm)
}

/// A type starts with its series: `t2a-standard-4`.
fn is_arm_on_google(name: &str) -> Option<bool> {
    let (series, rest) = name.split_once('-')?;
    let shapes = ["standard", "high", "mega", "ultra", "custom", "micro", "small", "medium", "edge", "max"];
    let is_googles = shapes.iter().any(|shape| rest.starts_with(shape));
    (is_googles && series.contains(char::is_numeric)).then_some(matches!(series, "t2a" | "c4a" | "n4a" | "a4x"))
}

/// A standard shape names its processor, and Ampere's start with an `A`: `VM.Standard.A1.Flex`.
fn is_arm_on_oracle(shape: &str) -> Option<bool> {
    let (_, rest) = shape.split_once(".standard")?;
    Some(rest.starts_with(".a"))
}

/// A `p` among the letters after the number of cores: `d8pds_v5`.
fn is_arm_on_azure(size: &str) -> Option<bool> {
    let (_, features) = size.split('_').next()?.split_once(|letter: char| letter.is_ascii_digit())?;
    Some(features.contains('p') || size.contains("_gb"))
}

/// By the labels of AKS, GKE and NVIDIA's operator, or else by its instance type on AWS, where `g4ad` has AMD's.
pub(crate) fn has_nvidia_gpu(node: &Node) -> bool {
    let is_gpu_type = |name: &str| {
        name.starts_with(['p', 'g'])
            && name[1..].starts_with(char::is_numeric)
            && !name.starts_with("g4ad")
            && !name.contains("-small")
    };
    node.labels.iter().any(|(key, value)| match key.as_str() {
        keys::INSTANCE_TYPE => is_gpu_type(value),
        key => key.ends_with("accelerator") && value.starts_with("nvidia") || key.starts_with("nvidia.com/gpu"),
    })
}

/// For the AMI types of EKS, such as `AL2023_ARM_64_STANDARD`.
pub(crate) fn architecture_of_image(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    [("arm_64", ARM), ("x86_64", X86)]
        .into_iter()
        .find(|(mark, _)| name.contains(mark))
        .map(|(_, architecture)| architecture)
}

pub(crate) fn is_windows(image: &str) -> bool {
    image.to_ascii_lowercase().starts_with("windows")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_tells_its_architecture() {
        let arm = "VM.Standard.A1.Flex a1.large m6g.xlarge c7gn.large g5g.metal is4gen.large t4g p6e-gb200.36xlarge t2a-standard-4 \
                   c4a-highmem-8 Standard_D8pds_v5 Standard_B2pls_v2";
        let x86 = "m5.large g4dn.xlarge gr6.4xlarge c7i-flex.large trn1.2xlarge m5 e2-medium n2d-standard-8 \
                   a2-highgpu-1g Standard_D4s_v5 Standard_NP10s Standard_NC24ads_A100_v4 VM.Standard.E4.Flex";
        for (names, expected) in [(arm, Some(ARM)), (x86, Some(X86)), ("mixed s-2vcpu-4gb mac2.metal GP1-XS", None)] {
            for name in names.split_whitespace() {
                assert_eq!(architecture_of_type(name), expected, "{name}");
            }
        }
    }
}
