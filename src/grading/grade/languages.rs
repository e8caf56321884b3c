//! The likely ways to build and start a submission, from what its files are.

use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use itertools::{Itertools, chain};

use crate::external::Program;
use crate::grading::class::is_archive;
use crate::grading::workplace::tree::{self, Tree};
use crate::sorting::InOrder;

const INTERPRETERS: [(&str, &str); 4] = [
    ("py", "python3"),
    ("sh", "bash"),
    ("js", "node"),
    ("rb", "ruby"),
];
const C_PLUS_PLUS: [&str; 4] = ["cpp", "cc", "cxx", "c++"];
const HEADERS: [&str; 3] = ["h", "hpp", "hh"];
const MAKEFILES: [&str; 3] = ["Makefile", "makefile", "GNUmakefile"];

/// Folders that tools fill.
const FOREIGN: [&str; 6] = [
    "CMakeFiles",
    "deps",
    "node_modules",
    "site-packages",
    "target",
    "venv",
];

/// The most programs of one language that are tried, and the most of a source that is read.
const MOST_PROGRAMS: usize = 5;
const MOST_BYTES: u64 = 1 << 20;

const MADE: &str = "flowsat-solver";

/// A build, or a script that needs none.
pub(super) struct Way {
    pub folder: PathBuf,
    pub build: Option<Program>,
    pub script: Option<Program>,
    /// The source at which the program starts, unless the build decides that.
    pub entry: Option<PathBuf>,
}

impl Way {
    /// Whether this is another program in the language of `entry`, whose name promises no less.
    pub fn rivals(&self, entry: &Path) -> bool {
        self.entry.as_ref().is_some_and(|own| {
            own != entry
                && own.extension() == entry.extension()
                && unlikeliness(own).0 <= unlikeliness(entry).0
        })
    }
}

struct Source<'a> {
    path: &'a Path,
    extension: String,
    text: String,
}

/// A submission's source files, those likeliest to be the program first.
pub(super) struct Sources<'a> {
    tree: &'a Tree,
    all: Vec<Source<'a>>,
}

fn is_own(path: &Path) -> bool {
    !path
        .iter()
        .filter_map(OsStr::to_str)
        .any(|part| part.starts_with('.') || FOREIGN.contains(&part))
}

/// Lower for a name that promises the real solver. Courses often ask for a slow one beside it.
fn unlikeliness(path: &Path) -> (bool, bool) {
    let name = path.to_string_lossy().to_lowercase();
    let is_one_of = |words: &[&str]| {
        name.split(|c: char| !c.is_alphabetic())
            .any(|word| words.contains(&word))
    };
    let stem = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_lesser = is_one_of(&[
        "test",
        "tests",
        "old",
        "backup",
        "copy",
        "reference",
        "sample",
        "starter",
    ]) || ["dumb", "naive", "brute"]
        .iter()
        .any(|word| stem.contains(word));
    (
        is_lesser,
        !["main", "smart", "solve", "flow", "run"]
            .iter()
            .any(|word| stem.contains(word)),
    )
}

/// As an argument that cannot be taken for an option.
fn argument(path: &Path) -> PathBuf {
    if path.to_string_lossy().starts_with(['-', '@']) {
        Path::new(".").join(path)
    } else {
        path.to_owned()
    }
}

fn command(start: &str, files: impl IntoIterator<Item = PathBuf>, end: &str) -> Program {
    let mut words = chain!(
        start.split(' ').map(PathBuf::from),
        files,
        end.split_whitespace().map(PathBuf::from)
    );
    Program::new(words.next().unwrap_or_default(), words)
}

impl Source<'_> {
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(self.path)
    }

    fn has_main(&self) -> bool {
        let is_defined = |(at, _)| {
            let (before, after): (&str, &str) = (&self.text[..at], &self.text[at + "main".len()..]);
            let line = before.rsplit('\n').next().unwrap_or_default();
            after.trim_start().starts_with('(')
                && !before.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.')
                && !line.contains("//")
        };
        self.text.match_indices("main").any(is_defined)
    }

    /// With its package, as a path.
    fn java_class(&self) -> PathBuf {
        let package = self
            .text
            .lines()
            .find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
        let folders = package.into_iter().flat_map(|name| name.trim().split('.'));
        folders
            .map(OsStr::new)
            .chain(self.path.file_stem())
            .collect()
    }
}

impl<'a> Sources<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let source = |(path, data): (&'a Path, &Metadata)| {
            let extension = path.extension()?.to_str()?.to_lowercase();
            let mut known = chain!(
                INTERPRETERS.map(|(own, _)| own),
                C_PLUS_PLUS,
                HEADERS,
                ["c", "java", "rs"]
            );
            let is_source = data.is_file()
                && data.len() <= MOST_BYTES
                && is_own(path)
                && known.any(|own| own == extension);
            let bytes = fs::read(tree.root().join(is_source.then_some(path)?)).ok()?;
            Some(Source {
                path,
                extension,
                text: String::from_utf8_lossy(&bytes).into_owned(),
            })
        };
        let all = tree
            .entries()
            .filter_map(source)
            .in_order_of(|source| unlikeliness(source.path));
        Self {
            tree,
            all: all.collect(),
        }
    }

    fn in_languages(&self, extensions: &[&str]) -> Vec<&Source<'a>> {
        self.all
            .iter()
            .filter(|source| extensions.contains(&&*source.extension))
            .collect()
    }

    /// With `build`, that is the only build.
    pub fn ways(&self, build: Option<&Program>) -> Vec<Way> {
        let built = |folder: &Path, build| Way {
            folder: folder.to_owned(),
            build: Some(build),
            script: None,
            entry: None,
        };
        let mut ways = Vec::new();
        if let Some(build) = build {
            ways.push(built(&folder_for(self.tree, [build]), build.clone()));
        } else {
            let tools = [
                (&MAKEFILES[..], "make -B"),
                (&["Cargo.toml"], "cargo build --release --offline"),
            ];
            for (names, tool) in tools {
                let found = self
                    .tree
                    .files()
                    .find(|path| is_own(path) && names.iter().any(|name| path.ends_with(name)));
                ways.extend(
                    found
                        .and_then(Path::parent)
                        .map(|folder| built(folder, command(tool, [], ""))),
                );
            }
            let builds = chain!(self.c_builds(), self.java_builds(), self.rust_builds());
            ways.extend(builds.map(|(entry, build)| Way {
                entry: Some(entry.to_owned()),
                ..built(Path::new(""), build)
            }));
        }
        for (extension, interpreter) in INTERPRETERS {
            let scripts = self.in_languages(&[extension]);
            let is_imported = |script: &&Source| {
                let stem = script
                    .path
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy();
                let imports = |other: &&Source| {
                    [format!("import {stem}"), format!("from {stem} ")]
                        .iter()
                        .any(|line| other.text.contains(line))
                };
                !script.text.contains("__main__") && scripts.iter().any(imports)
            };
            ways.extend(
                scripts
                    .iter()
                    .in_order_of(|script| is_imported(script))
                    .take(MOST_PROGRAMS)
                    .map(|script| Way {
                        folder: script.folder().to_owned(),
                        build: None,
                        entry: Some(script.path.to_owned()),
                        script: Some(command(
                            interpreter,
                            script.path.file_name().map(|name| argument(name.as_ref())),
                            "",
                        )),
                    }),
            );
        }
        ways
    }

    /// Each `main` with all that has none, and then alone, since it may include the rest. Some programs work only unoptimised.
    fn c_builds(&self) -> Vec<(&'a Path, Program)> {
        let mut builds = Vec::new();
        let includes = self
            .in_languages(&HEADERS)
            .into_iter()
            .map(Source::folder)
            .filter(|folder| *folder != Path::new(""))
            .unique();
        let includes = includes
            .flat_map(|folder| ["-I".into(), argument(folder)])
            .collect_vec();
        for (extensions, compiler) in [(&["c"][..], "cc"), (&C_PLUS_PLUS, "c++ -std=gnu++2a")] {
            let (mains, others): (Vec<_>, Vec<_>) = self
                .in_languages(extensions)
                .into_iter()
                .partition(|source| source.has_main());
            for main in mains.into_iter().take(MOST_PROGRAMS) {
                for (level, others) in [(2, &others[..]), (2, &[]), (0, &others), (0, &[])] {
                    let files = chain([&main], others).map(|source| argument(source.path));
                    builds.push((
                        main.path,
                        command(
                            &format!("{compiler} -O{level} -o {MADE}"),
                            chain(includes.clone(), files),
                            "-lm -pthread",
                        ),
                    ));
                }
            }
        }
        builds
            .into_iter()
            .unique_by(|(_, build)| build.quoted())
            .collect()
    }

    /// All files together, and then each program with only what it uses, in an encoding that takes any comment.
    fn java_builds(&self) -> Vec<(&'a Path, Program)> {
        let all = self.in_languages(&["java"]);
        let together = command(
            &format!("javac -encoding UTF-8 -d {MADE}"),
            all.iter().map(|source| argument(source.path)),
            "",
        );
        let alone = all
            .iter()
            .filter(|source| source.has_main())
            .take(MOST_PROGRAMS)
            .map(|main| {
                let root = main
                    .path
                    .ancestors()
                    .nth(main.java_class().iter().count())
                    .unwrap_or(Path::new(""));
                (
                    main.path,
                    command(
                        &format!("javac -encoding ISO-8859-1 -d {MADE} -sourcepath"),
                        [Path::new(".").join(root), argument(main.path)],
                        "",
                    ),
                )
            });
        let likeliest = all.iter().find_or_first(|source| source.has_main());
        chain(likeliest.map(|main| (main.path, together)), alone).collect()
    }

    fn rust_builds(&self) -> Vec<(&'a Path, Program)> {
        let mains = self
            .in_languages(&["rs"])
            .into_iter()
            .filter(|source| source.has_main())
            .take(MOST_PROGRAMS);
        mains
            .map(|main| {
                (
                    main.path,
                    command(
                        &format!("rustc -O --edition 2021 --crate-name solver -o {MADE}"),
                        [argument(main.path)],
                        "",
                    ),
                )
            })
            .collect()
    }

    /// The commands that start what a build has `made`. A program may take `memory` bytes.
    pub fn programs<'m>(
        &self,
        made: impl Iterator<Item = (&'m Path, &'m Metadata)>,
        memory: u64,
    ) -> Vec<Program> {
        let made = made.collect_vec();
        let is_program = |(path, data): &&(&Path, &Metadata)| {
            let is_part = path
                .extension()
                .is_some_and(|own| own != "out" && own != "exe" && own != "bin" && own != "x");
            tree::is_executable(data)
                && !is_part
                && (is_own(path)
                    || path
                        .parent()
                        .is_some_and(|folder| folder.ends_with("release")))
        };
        let native = made
            .iter()
            .filter(is_program)
            .map(|(path, _)| path)
            .in_order_of(|path| unlikeliness(path));
        let native = native.map(|path| Program::new(Path::new(".").join(path), [""; 0]));
        // Left alone, Java would let its garbage grow past the limit.
        let java = format!("java -Xmx{}m -XX:+UseSerialGC -cp", (memory >> 20) * 3 / 4);
        let classes = self
            .in_languages(&["java"])
            .into_iter()
            .filter(|source| source.has_main())
            .filter_map(|source| {
                let class = source.java_class();
                let (file, _) = made
                    .iter()
                    .find(|(path, _)| path.ends_with(class.with_extension("class")))?;
                let root = Path::new(".").join(file.ancestors().nth(class.iter().count())?);
                Some(command(
                    &java,
                    [
                        root,
                        argument(class.iter().map(OsStr::display).join(".").as_ref()),
                    ],
                    "",
                ))
            });
        native.chain(classes).take(MOST_PROGRAMS).collect()
    }

    /// The quoted texts that look like the names of data files, or with a slash at the end, of folders.
    pub fn quoted_names(&self) -> Vec<String> {
        let is_name = |text: &String| {
            let is_plain = text.len() < 100
                && text
                    .chars()
                    .all(|c| c.is_alphanumeric() || "._-/\\".contains(c));
            let is_data = |(stem, own): (&str, &str)| {
                !stem.is_empty()
                    && ["txt", "in", "dat", "csv", "map", "puz", "input"].contains(&own)
            };
            is_plain
                && (text.rsplit_once('.').is_some_and(is_data)
                    || (text.len() > 2 && text.ends_with('/')))
        };
        let quoted = self
            .all
            .iter()
            .flat_map(|source| source.text.split(['"', '\'']));
        quoted
            .filter(|text| text.len() < 100)
            .map(|text| text.replace("\\\\", "\\"))
            .filter(is_name)
            .unique()
            .collect()
    }
}

/// The script that an interpreter is told to run.
pub(super) fn script_of(program: &Program) -> Option<&Path> {
    let first = Path::new(program.arguments.first()?);
    let is_script = INTERPRETERS
        .iter()
        .any(|(own, _)| first.extension().is_some_and(|extension| extension == *own));
    (is_script && !first.to_string_lossy().contains("{}")).then_some(first)
}

/// The shallowest folder with the most of the files that `commands` need. If none has any, the one that all others wrap.
pub(super) fn folder_for<'a>(
    tree: &Tree,
    commands: impl IntoIterator<Item = &'a Program>,
) -> PathBuf {
    let mut needed = Vec::new();
    for word in commands.into_iter().flat_map(Program::all_words) {
        match word.to_str() {
            Some("make") => needed.extend(MAKEFILES.map(PathBuf::from)),
            Some("cargo") => needed.push("Cargo.toml".into()),
            _ => {
                // Of `src/*.c`, the folder must be there.
                let parts = Path::new(&word).iter().skip_while(|part| *part == ".");
                needed.push(
                    parts
                        .take_while(|part| !part.to_string_lossy().contains('*'))
                        .collect(),
                );
            }
        }
    }
    needed
        .retain(|name| name.is_relative() && name.file_name().is_some() && !name.starts_with(".."));
    let inner = tree
        .entries()
        .filter(|(_, data)| data.is_dir())
        .map(|(name, _)| name);
    let folders = chain([Path::new("")], inner).filter(|folder| is_own(folder));
    let score = |folder: &Path| {
        let has = |name: &&PathBuf| tree.root().join(folder).join(name).exists();
        let is_wrapper = || {
            let mut own = tree.entries().filter(|(name, _)| {
                name.parent() == Some(folder) && is_own(name) && !is_archive(name)
            });
            own.next().is_some_and(|(_, data)| data.is_dir()) && own.next().is_none()
        };
        let count = needed.iter().filter(has).count();
        (count, count > 0 || !is_wrapper())
    };
    folders
        .min_by_key(|folder| std::cmp::Reverse(score(folder)))
        .unwrap_or(Path::new(""))
        .to_owned()
}
