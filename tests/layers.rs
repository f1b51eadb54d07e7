//! Holds the structure: imports go down and never in a circle, and the core does no I/O and reads no clock.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;

/// The folders of `src`, from the bottom up.
const LAYERS: [&str; 6] = ["base", "decisions", "agent", "app", "adapters", "cli"];
/// So many of them, from the bottom, are the core.
const CORE: usize = 3;
/// What the core must not name.
const IMPURE: [&str; 20] = [
    "std::fs",
    "std::io",
    "std::net",
    "std::env",
    "std::process",
    "std::thread",
    "std::time::Instant",
    "std::time::SystemTime",
    "Timestamp::now",
    "ZonedDateTime::now",
    "TimeZone::system",
    "TimeZone::get",
    "println",
    "eprintln",
    "tokio",
    "tracing",
    "reqwest",
    "rusqlite",
    "axum",
    "rumqttc",
];

/// A module's path below the crate, or an item's.
type Name = Vec<String>;

/// What one file names, outside its tests.
#[derive(Default)]
struct File {
    /// By the name under which each is known in the file.
    imports: BTreeMap<String, Name>,
    /// Every path, but for those that it only passes on with `pub use`.
    paths: Vec<Name>,
}

fn is_test(attributes: &[syn::Attribute]) -> bool {
    attributes
        .iter()
        .any(|own| own.path().is_ident("cfg") && own.parse_args::<syn::Ident>().is_ok_and(|on| on == "test"))
}

impl File {
    fn import(&mut self, tree: &syn::UseTree, mut path: Name, is_public: bool) {
        let known_as = match tree {
            syn::UseTree::Path(more) => {
                path.push(more.ident.to_string());
                return self.import(&more.tree, path, is_public);
            }
            syn::UseTree::Group(all) => {
                return all.items.iter().for_each(|one| self.import(one, path.clone(), is_public));
            }
            syn::UseTree::Glob(_) => {
                let is_own = ["crate", "super", "self"].contains(&path[0].as_str());
                return assert!(!is_own, "a glob hides what is imported: {path:?}");
            }
            syn::UseTree::Name(last) => {
                path.extend((last.ident != "self").then(|| last.ident.to_string()));
                path[path.len() - 1].clone()
            }
            syn::UseTree::Rename(last) => {
                path.push(last.ident.to_string());
                last.rename.to_string()
            }
        };
        self.paths.extend((!is_public).then(|| path.clone()));
        self.imports.insert(known_as, path);
    }
}

impl Visit<'_> for File {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&item.tree, Vec::new(), !matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if !is_test(&item.attrs) {
            syn::visit::visit_item_mod(self, item);
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    /// A macro's arguments are read if they are expressions, and otherwise for the paths among their words.
    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        let words = call.tokens.to_string().replace(" :: ", "::");
        let paths = words.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).filter(|word| word.contains("::"));
        self.paths.extend(paths.map(|path| path.split("::").map(String::from).collect()));
    }
}

fn read(folder: &Path, module: &Name, files: &mut BTreeMap<Name, File>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let name = module.iter().cloned().chain((stem != "mod").then(|| stem.into())).collect();
        if path.is_dir() {
            read(&path, &name, files);
        } else if path.extension().is_some_and(|ending| ending == "rs") && !["tests", "lib", "main"].contains(&stem) {
            let mut file = File::default();
            file.visit_file(&syn::parse_file(&std::fs::read_to_string(&path).unwrap()).unwrap());
            files.insert(name, file);
        }
    }
}

fn sources() -> BTreeMap<Name, File> {
    let mut files = BTreeMap::new();
    read(Path::new("src"), &Vec::new(), &mut files);
    files
}

/// The file that defines what a path in `from` names. `None` if it is another crate's, or a local name.
fn defining(path: &[String], from: &Name, files: &BTreeMap<Name, File>) -> Option<Name> {
    let child = |module: &Name, name: &String| {
        Some([&module[..], std::slice::from_ref(name)].concat()).filter(|own| files.contains_key(own))
    };
    let first = path.first()?;
    if !["crate", "super", "self"].contains(&first.as_str()) && child(from, first).is_none() {
        let imported = files[from].imports.get(first).filter(|imported| imported[0] != *first)?;
        return defining(&[&imported[..], &path[1..]].concat(), from, files);
    }
    let mut module = from.clone();
    for (index, segment) in path.iter().enumerate() {
        match segment.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ => match child(&module, segment) {
                Some(inner) => module = inner,
                None if files.get(&module)?.imports.contains_key(segment) => {
                    return defining(&path[index..], &module, files);
                }
                None => return Some(module),
            },
        }
    }
    // A module's name alone is no item. What is taken from it counts where it is named.
    None
}

/// Each file with the others that it takes something from.
fn imports() -> BTreeMap<Name, BTreeSet<Name>> {
    let files = sources();
    let of = |(name, file): (&Name, &File)| {
        let others = file.paths.iter().filter_map(|path| defining(path, name, &files));
        (name.clone(), others.filter(|other| other != name).collect())
    };
    files.iter().map(of).collect()
}

fn layer(name: &Name) -> usize {
    LAYERS.iter().position(|layer| *layer == name[0]).unwrap_or_else(|| panic!("{name:?} is in no layer"))
}

/// Each set of nodes that reach one another.
fn circles(edges: &BTreeMap<Name, BTreeSet<Name>>) -> BTreeSet<Vec<String>> {
    let reach = |start: &Name| {
        let (mut found, mut open) = (BTreeSet::new(), vec![start.clone()]);
        while let Some(next) = open.pop() {
            open.extend(edges.get(&next).into_iter().flatten().filter(|&other| found.insert(other.clone())).cloned());
        }
        found
    };
    let reached: BTreeMap<_, _> = edges.keys().map(|name| (name, reach(name))).collect();
    let circle = |name: &Name| -> Vec<_> {
        let back = reached[name].iter().filter(|other| reached.get(*other).is_some_and(|theirs| theirs.contains(name)));
        back.map(|other| other.join("/")).collect()
    };
    edges.keys().map(circle).filter(|circle| !circle.is_empty()).collect()
}

#[test]
fn no_import_goes_up_or_from_one_adapter_to_another() {
    let imports = imports();
    let all: Vec<_> = imports.iter().flat_map(|(from, others)| others.iter().map(move |to| (from, to))).collect();
    let is_wrong = |(from, to): &&(&Name, &Name)| {
        layer(to) > layer(from) || (from[0] == "adapters" && to[0] == "adapters" && from.get(1) != to.get(1))
    };
    let wrong: Vec<_> =
        all.iter().filter(is_wrong).map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/"))).collect();
    assert!(all.len() > 500 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_imports_go_in_a_circle_between_files_or_between_folders() {
    let files = imports();
    let mut found = circles(&files);
    // A folder counts as one beside its siblings.
    for depth in 2..=3 {
        let mut folders: BTreeMap<Name, BTreeSet<Name>> = BTreeMap::new();
        for (from, others) in &files {
            let folder = |name: &Name| name[..depth.min(name.len())].to_vec();
            folders.entry(folder(from)).or_default().extend(others.iter().map(folder).filter(|to| *to != folder(from)));
        }
        found.extend(circles(&folders));
    }
    assert!(found.is_empty(), "{}", found.iter().map(|circle| circle.join(" ")).collect::<Vec<_>>().join("\n"));
}

#[test]
fn the_core_does_no_io_and_reads_no_clock() {
    let mut wrong = BTreeSet::new();
    for (name, file) in sources().iter().filter(|(name, _)| layer(name) < CORE) {
        for path in file.paths.iter().chain(file.imports.values()).map(|path| format!("::{}::", path.join("::"))) {
            let named = IMPURE.iter().filter(|impure| path.contains(&format!("::{impure}::")));
            wrong.extend(named.map(|impure| format!("{} names {impure}", name.join("/"))));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
