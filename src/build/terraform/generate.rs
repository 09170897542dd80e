//! Seeded expressions, for the test against OpenTofu and for the fuzzer.

use fastrand::Rng;

/// The variables that the expressions use. Those called `hidden_…` have a value only in [`HIDDEN`].
pub(crate) const VARIABLES: &str = r#"
variable "name" { default = "gpu" }
variable "size" {
  type    = number
  default = "3"
}
variable "zones" {
  type    = set(string)
  default = ["b", "a", "b", 1]
}
variable "mixed" {
  type    = map(any)
  default = { a = 1, b = "x", c = true }
}
variable "pools" {
  type = map(object({
    size   = optional(number, 1)
    labels = optional(map(string), {})
    taints = optional(list(object({ key = string, value = optional(string), effect = optional(string, "NO_SCHEDULE") })), [])
  }))
}
variable "hidden_text" { type = string }
variable "hidden_flag" { type = bool }
variable "hidden_list" { type = list(string) }
variable "hidden_map" { type = map(string) }
"#;

pub(crate) const GIVEN: &str = r#"
pools = {
  web = { labels = { tier = 1 }, extra = 1, size = 5, size = null }
  gpu = { size = "2", taints = [{ key = "gpu", value = true }, { key = "b", effect = "NO_EXECUTE" }] }
}
"#;

pub(crate) const HIDDEN: &str = r#"
hidden_text = "b"
hidden_flag = true
hidden_list = ["x", "a"]
hidden_map  = { a = "hidden", z = "z" }
"#;

/// The file `taints.tftpl`.
pub(crate) const TEMPLATE: &str = "taints:\n%{ for key in keys ~}\n  - key: ${key}\n  %{~ if key == \"a\" ~}\n\n    value: $${x}\n%{ endif }\n%{ endfor ~}\nname: ${name}\n";

/// For each sort of value: its letter, the forms with no parts, and the forms in which `«letter»` is a part.
/// `¦` stands between forms.
const FORMS: [(char, &str, &str); 7] = [
    (
        'S',
        r#""a"¦"b"¦""¦"k=v:NoSchedule"¦" a-b "¦"<é\n\"&"¦"$${a}"¦"1"¦"true"¦var.name¦var.hidden_text¦var.mixed.c¦var.pools.gpu.taints[0].value"#,
        r#""${«S»}-${«N»}"¦"x${«B»}"¦"a ${~ «S» ~} b"¦"%{ if «B» }y%{ else }${«S»}%{ endif }"¦"%{ for i, s in «L» }${i}=${s},%{ endfor }"
        ¦(«B» ? «S» : «S»)¦(«B» ? «N» : «S»)¦upper(«S»)¦lower(«S»)¦trimspace(«S»)¦chomp(«S»)¦join(",", «L»)¦format("%s/%d/%v%%", «S», «N», «B»)
        ¦replace(«S», "a", «S»)¦replace(«S», "/[a-c]+/", "_")¦trimprefix(«S», "k=")¦trimsuffix(«S», "b")¦substr(«S», 1, 2)¦basename("a/${«S»}")
        ¦lookup(«M», «S», "none")¦try(«M».a, «S»)¦try(«L»[«N»], "out")¦try(«M»[«S»], «S»)¦coalesce(«S», «S», "last")¦element(concat(«L», ["e"]), «N»)
        ¦tostring(«N»)¦jsonencode(«A»)¦indent(2, «S»)¦try(one(«L»), "many")¦try(regex("[a-z]+", «S»), "no")¦yamldecode("k: \"${«N»}\"").k
        ¦templatefile("taints.tftpl", { keys = «L», name = «S» })¦file("${path.module}/taints.tftpl")¦try(tostring(tonumber(«S»)), "nan")
        ¦(<<-EOT⏎    a: ${«S»}⏎⏎      b⏎    %{ for s in «L» ~}⏎    - ${s}⏎    %{ endfor ~}⏎  EOT⏎)
        ¦(<<EOT⏎  a⏎  %{~ if «B» }⏎ $${b}\n⏎%{ endif ~}⏎EOT⏎)¦(<<-EOT⏎   x⏎ ⏎    ${«S»}⏎   EOT⏎)"#,
    ),
    (
        'N',
        "0¦1¦2¦7¦var.size¦var.pools.web.size¦var.pools.gpu.size",
        r#"(«N» + «N»)¦(«N» * 2 + "1")¦(«N» % 3)¦max(«N» - «N», 0)¦length(«L»)¦length(«M»)¦length(«S»)¦length(«T»)¦min(«N», «N»)¦(«B» ? «N» : «N»)¦(«N» * 4 / 2)"#,
    ),
    (
        'B',
        "true¦false¦var.hidden_flag",
        r#"!«B»¦(«B» && «B»)¦(«B» || «B»)¦(«S» == «S»)¦(«S» != "")¦(«N» < «N»)¦(«N» >= «N»)¦(«N» == «S»)¦(«L» == [])¦(«M» != null)¦contains(«L», «S»)
        ¦can(«M».b)¦can(«L»[1])¦startswith(«S», «S»)¦endswith(«S», "b")¦strcontains(«S», "a")¦alltrue([«B», «B»])¦anytrue([for s in «L» : s == "a"])"#,
    ),
    (
        'L',
        r#"[]¦["a", "b"]¦["c"]¦var.hidden_list¦tolist(var.zones)¦keys(var.pools)"#,
        r#"[«S», «S»]¦concat(«L», «L»)¦concat([«L», «L»]...)¦flatten([«L», [«L», «S»]])¦(«B» ? «L» : «L»)¦(«B» ? [«S»] : [])¦keys(«M»)¦values(«M»)
        ¦[for s in «L» : "${s}!" if «B»]¦[for k, v in «M» : "${k}=${v}" if v != "a"]¦[for i, s in «L» : "${i}${s}"]¦[for s in toset(«L») : s]
        ¦compact(«L»)¦distinct(«L»)¦sort(«L»)¦reverse(«L»)¦split("=", «S»)¦«T»[*].key¦«T».*.effect¦coalescelist(«L», ["z"])¦slice(concat(«L», ["p"]), 0, 1)
        ¦tolist(setunion(«L», ["a"]))¦tolist([«N», «S», «B»])¦tolist(fileset(path.module, "*.tftpl"))¦[for n in range(«N») : "n${n}"]"#,
    ),
    (
        'M',
        r#"{}¦{ a = "1", b = "2" }¦{ b = "x", "b" = "y", c = "z", c = "w" }¦var.hidden_map¦var.mixed¦var.pools.web.labels"#,
        r#"{ a = «S», z = «S» }¦{ ("k${«N»}") = «S» }¦merge(«M», «M»)¦merge(«M», null, { a = «S» })¦merge([for s in «L» : { "m${s}" = s }]...)¦(«B» ? «M» : «M»)
        ¦(«B» ? { c = «S» } : {})¦{ for k, v in «M» : k => upper(v) if «B» }¦{ for s in distinct(«L») : s => «S» }¦zipmap(["p", "q"], [«S», «S»])
        ¦tomap({ a = «N», b = «S» })¦jsondecode(jsonencode(«M»))¦yamldecode(yamlencode(«M»))"#,
    ),
    (
        'T',
        "[]¦var.pools.gpu.taints¦var.pools.web.taints",
        r#"[{ key = «S», value = «S», effect = "NO_EXECUTE" }]¦concat(«T», «T»)¦(«B» ? «T» : [])¦[for t in «T» : merge(t, { key = "${t.key}2" })]
        ¦flatten([for name, pool in var.pools : pool.taints if «B»])¦[for k, v in «M» : { key = k, value = v, effect = "NO_SCHEDULE" }]"#,
    ),
    (
        'A',
        "null¦1.5¦var.pools¦var.zones",
        r#"«S»¦«N»¦«B»¦«L»¦«M»¦«T»¦{ a = «A», b = [«A», «A»] }¦{ for s in «L» : s => «N»... }¦yamldecode(yamlencode({ a = «A» }))¦jsondecode(jsonencode([«A»]))
        ¦(«B» ? { key = «S», value = «B» } : {})¦(«B» ? [{ key = «S», value = «B» }] : [])¦tolist([{ v = «N» }, { v = «S» }])¦toset(«L»)¦«S»[*]"#,
    ),
];

/// An expression of any sort.
pub(crate) fn expression(rng: &mut Rng) -> String {
    of_sort(rng, 'A', 4)
}

fn of_sort(rng: &mut Rng, sort: char, depth: u32) -> String {
    let (_, plain, composed) = FORMS.iter().find(|(letter, ..)| *letter == sort).unwrap();
    let forms = if depth == 0 || depth < 3 && rng.u8(..3) == 0 { plain } else { composed };
    let form = rng.choice(forms.split('¦').collect::<Vec<_>>()).unwrap().trim().replace('⏎', "\n");
    let mut pieces = form.split('«');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| {
        let (sort, rest) = piece.split_once('»').unwrap();
        format!("{text}({}){rest}", of_sort(rng, sort.parse().unwrap(), depth - 1))
    })
}
