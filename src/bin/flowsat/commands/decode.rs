//! `flowsat decode`.

use std::path::{Path, PathBuf};

use clap::Args;
use flowsat::export::{Decoded, ExportedFile};
use flowsat::puzzle::{Closing, Ending};
use flowsat::{Cubes, Export, PuzzleFormat, Solver};
use serde::Serialize;

use crate::args::{Look, Reduction, Shared};
use crate::input::{self, Puzzles, name_of};
use crate::output::has_extension;
use crate::printer::{Lengths, Printer};
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  cadical board.cnf | flowsat decode board.cnf -\n  flowsat decode cubes"
)]
pub(crate) struct Decode {
    /// The exported file; or the puzzle, with the rule flags and options of the export; or a folder of cubes
    file: PathBuf,
    /// The solver's output, or the chosen DLX options; - is standard input. A cube's is its name with .out appended
    model: Option<PathBuf>,
    #[command(flatten)]
    reduction: Reduction,
    #[command(flatten)]
    look: Look,
}

/// What the closing line of JSON adds when the solutions that were excluded are all there are.
#[derive(Serialize)]
struct Excluded {
    excluded: usize,
}

impl Decode {
    pub fn run(&self, shared: &Shared) -> Done {
        shared.refuse_a_shard("decode")?;
        let cubes = match (&self.model, self.file.is_dir()) {
            (None, true) => cubes_in(&self.file)?,
            (Some(_), false) => Vec::new(),
            _ => {
                return Err(Failure::usage(
                    "decode takes a file and the solver's output, or a folder of cubes alone",
                ));
            }
        };
        let first = cubes.first().unwrap_or(&self.file);
        let name = name_of(first);
        let bytes = input::bytes(first, shared)?;
        let export = self.reduction.export()?;
        let exported = read_header(&bytes, first, shared)?;
        let puzzle = match &exported {
            Some(file) if !self.suits(file, export, shared) => {
                return Err(Failure::usage("it was exported with other rules or options; leave the flags out, since it names its own").about(&name));
            }
            Some(file) => {
                let board = file.board.clone().with_rules(file.rules);
                board.to_text(PuzzleFormat::Native)?.into_bytes()
            }
            None if self.model.is_none() => return Err(no_cube(first)),
            None => bytes.clone(),
        };
        let puzzles = &Puzzles::of([(name_of(&self.file), Ok(puzzle))], shared);
        puzzles.require_one("decode")?;
        let model = match &self.model {
            Some(path) => Some((name_of(path), input::bytes(path, shared)?)),
            None => None,
        };
        if let Some((name, model)) = &model
            && matches!(
                ExportedFile::read(model, &shared.shared_step(shared.timeout)),
                Ok(Some(_))
            )
        {
            return Err(Failure::usage(
                "it is an export; give that first, and then the solver's output",
            )
            .about(name));
        }
        let mut inputs = vec![self.file.clone()];
        inputs.extend(self.model.clone());
        for cube in &cubes {
            inputs.extend([cube.clone(), output_of(cube)]);
        }
        let excluded = exported.as_ref().map_or(0, |file| file.excluded.len());
        let solver = &shared.solver(1);
        self.look
            .present(puzzles, &inputs, shared, solver, |printer| {
                let (board, solver) = (printer.board, printer.solver);
                let Some((name, model)) = &model else {
                    return show(printer, &join(&cubes, solver, shared)?, excluded);
                };
                let file = match &exported {
                    Some(file) => file,
                    None => &ExportedFile::of(board, solver.rules_for(board), export),
                };
                let decoded = file
                    .decode(solver, model)
                    .map_err(|error| Failure::from(error).about(name))?;
                show(printer, &decoded, excluded)
            })
    }

    /// Whether the flags are none, or those of the export. Guidance makes no difference to a model.
    fn suits(&self, file: &ExportedFile, export: Export, shared: &Shared) -> bool {
        let has_options = Reduction {
            to: None,
            unguided: false,
            ..self.reduction.clone()
        } != Reduction::default();
        let but_for_guidance = |mut export| {
            if let Export::Dimacs(form) = &mut export {
                form.unguided = false;
            }
            export
        };
        shared.rules().is_none_or(|rules| rules == file.rules)
            && (!has_options || but_for_guidance(export) == but_for_guidance(file.export))
    }
}

fn read_header<'a>(
    bytes: &'a [u8],
    path: &Path,
    shared: &Shared,
) -> Result<Option<ExportedFile<'a>>, Failure> {
    ExportedFile::read(bytes, &shared.shared_step(shared.timeout))
        .map_err(|error| Failure::from(error).about(name_of(path)))
}

fn no_cube(path: &Path) -> Failure {
    Failure::usage("it is no cube").about(path.display())
}

fn cubes_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut cubes = input::paths_in(folder)?;
    cubes.retain(|path| has_extension(path, &["cnf"]));
    if cubes.is_empty() {
        Err(Failure::usage(format!(
            "{} holds no .cnf file",
            folder.display()
        )))
    } else {
        Ok(cubes)
    }
}

fn output_of(cube: &Path) -> PathBuf {
    cube.with_extension("cnf.out")
}

fn join(paths: &[PathBuf], solver: &Solver, shared: &Shared) -> Result<Decoded, Failure> {
    let mut cubes = Cubes::new(solver);
    for path in paths {
        let (bytes, output) = (input::bytes(path, shared)?, output_of(path));
        let file = read_header(&bytes, path, shared)?.ok_or_else(|| no_cube(path))?;
        let output = output
            .exists()
            .then(|| input::bytes(&output, shared))
            .transpose()?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        cubes
            .add(&name, &file, output.as_deref())
            .map_err(|error| Failure::from(error).about(&name))?;
    }
    Ok(cubes.finish()?)
}

fn show(printer: &Printer, decoded: &Decoded, excluded: usize) -> Done {
    for solution in &decoded.solutions {
        printer.draw(Some(solution.clone()))?;
    }
    if decoded.skipped > 0 {
        printer.page.note(format!(
            "{} answer(s) are left out, as holding a detached loop or being cut short",
            decoded.skipped
        ));
    }
    if let Some(length) = decoded.length {
        let bound = Some(length).filter(|_| decoded.closing.ending == Ending::Complete);
        return Ok(printer.close_adding(&decoded.closing, &Lengths { length, bound }));
    } else if !decoded.solutions.is_empty() || excluded == 0 {
        // A list that may be partial still answers whether there is a solution.
        return Ok(match decoded.closing.ending {
            Ending::Undecided(_) => {
                let stopped = Closing::new(decoded.closing.count, Ending::Stopped);
                printer.close_with(&stopped, decoded.closing.line(), &());
                Status::Yes
            }
            _ => printer.close(&decoded.closing),
        });
    }
    printer.close_with(
        &Closing::new(excluded as u64, Ending::Complete),
        Some("No Other Solutions".to_owned()),
        &Excluded { excluded },
    );
    Ok(Status::No)
}
