//! What a confined program needs of the machine: the system, its toolchain, and a few variables.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;

use crate::external::Program;

const SYSTEM: &str = "/bin /etc /gnu/store /lib /lib32 /lib64 /nix/store /proc /sbin /usr \
    /sys/devices/system /sys/fs/cgroup /sys/kernel/mm";

/// On the `PATH`, these are often links to an installation elsewhere.
const TOOLS: &str = "c++ cargo cc g++ gcc java javac make node python python3 ruby rustc";

/// The variables that say where a toolchain is.
const HOMES: [&str; 5] = [
    "CONDA_PREFIX",
    "JAVA_HOME",
    "PYENV_ROOT",
    "RUSTUP_HOME",
    "VIRTUAL_ENV",
];
const SETTINGS: [&str; 5] = [
    "LD_LIBRARY_PATH",
    "PATH",
    "PYENV_VERSION",
    "RUSTUP_TOOLCHAIN",
    "TZ",
];

/// All that a program sees of the teacher's environment, with where toolchains would look in the teacher's home.
pub(super) fn environment() -> impl Iterator<Item = (&'static str, &'static OsString)> {
    static VARIABLES: LazyLock<Vec<(&str, OsString)>> = LazyLock::new(|| {
        let at_home = |name, folder| {
            let path = env::var_os(name).or_else(|| Some(env::home_dir()?.join(folder).into()))?;
            Path::new(&path).exists().then_some((name, path))
        };
        let kept = itertools::chain(HOMES, SETTINGS).map(|name| Some((name, env::var_os(name)?)));
        let found = [
            at_home("RUSTUP_HOME", ".rustup"),
            at_home("PYTHONUSERBASE", ".local"),
        ];
        // Marks must not depend on the teacher's language, and no run leaves a cache for the next.
        let fixed = [
            ("LANG", "C.UTF-8".into()),
            ("PYTHONDONTWRITEBYTECODE", "1".into()),
        ];
        kept.chain(found).flatten().chain(fixed).collect()
    });
    VARIABLES.iter().map(|(name, value)| (*name, value))
}

/// What every program may read.
pub(super) fn usual() -> impl Iterator<Item = PathBuf> {
    let mut paths = SYSTEM.split(' ').map(PathBuf::from).collect_vec();
    for (name, value) in environment() {
        let folders = env::split_paths(value).filter(|folder| folder.is_absolute());
        match name {
            "PATH" => paths.extend(
                folders
                    .flat_map(|bin| [installation(&bin), Some(bin)])
                    .flatten(),
            ),
            "PYTHONUSERBASE" => paths.extend(folders.map(|base| base.join("lib"))),
            _ if name == "LD_LIBRARY_PATH" || HOMES.contains(&name) => paths.extend(folders),
            _ => {}
        }
    }
    let tools = TOOLS.split(' ').map(|name| Program::new(name, [""; 0]));
    paths
        .into_iter()
        .chain(tools.flat_map(|tool| named_by(&tool)))
}

/// The folder above `bin`, if that is a toolchain's and not the teacher's own.
fn installation(bin: &Path) -> Option<PathBuf> {
    let root = bin
        .parent()
        .filter(|_| bin.ends_with("bin") || bin.ends_with("shims"))?;
    let own = [env::home_dir(), env::current_dir().ok()];
    if root.ends_with(".local") || own.iter().flatten().any(|own| own.starts_with(root)) {
        return Some(root.join("lib"));
    }
    let has_libraries = ["lib", "libexec"]
        .iter()
        .any(|name| root.join(name).is_dir());
    has_libraries.then(|| root.to_owned())
}

/// The program with its installation, and each absolute path among its arguments or in a shell's script.
pub(super) fn named_by(program: &Program) -> Vec<PathBuf> {
    let found = program.find().ok().filter(|_| !program.is_local());
    let real = found.as_ref().and_then(|path| path.canonicalize().ok());
    let homes = [&found, &real].map(|path| installation(path.as_ref()?.parent()?));
    let named = program.all_words().into_iter().map(PathBuf::from);
    let named = named.filter(|path| path.is_absolute() && path.parent().is_some());
    named
        .chain(real)
        .chain(homes.into_iter().flatten())
        .collect()
}

/// What in `/etc` is not for everyone to read.
pub(super) fn private() -> Vec<PathBuf> {
    let (mut pending, mut private) = (vec![PathBuf::from("/etc")], Vec::new());
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            match entry.metadata() {
                Ok(data) if data.permissions().mode() & 0o004 == 0 => private.push(entry.path()),
                Ok(data) if data.is_dir() => pending.push(entry.path()),
                _ => {}
            }
        }
    }
    private
}

/// The path without links, even if its end is yet to be made.
pub(super) fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|start| {
        let rest = path.strip_prefix(start).ok()?;
        Some(
            start
                .canonicalize()
                .ok()?
                .components()
                .chain(rest.components())
                .collect(),
        )
    })
}
