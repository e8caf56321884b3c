//! A small solver that shares nothing with flowsat, with bugs and habits planted on request.
//!
//! Usage: student WORD,WORD [FILE] [FLAGS]
//!
//! With the word `csp` it is a Flow Free solver that reads `_`, takes no flags and prints a grid.
//! Otherwise it is a Bridges solver. Every other word is a bug or a habit: search for it below.

type Cell = (i32, i32);

const STEPS: [Cell; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

struct Solver {
    rows: Vec<Vec<u8>>,
    words: Vec<String>,
    empty: u8,
    /// Those that are being joined.
    colors: Vec<u8>,
    paths: Vec<Vec<Cell>>,
    drawings: Vec<String>,
    grids: Vec<String>,
    covers: bool,
    forbids_zigzags: bool,
    lists: bool,
}

impl Solver {
    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    fn at(&self, (row, column): Cell) -> u8 {
        *self.rows.get(row as usize).and_then(|line| line.get(column as usize)).unwrap_or(&0)
    }

    fn cells(&self) -> Vec<Cell> {
        let width = self.rows[0].len() as i32;
        (0..width * self.rows.len() as i32).map(|index| (index / width, index % width)).collect()
    }

    fn visits(&self, cell: Cell) -> usize {
        self.paths.iter().flatten().filter(|&&other| other == cell).count()
    }

    fn is_linked(&self, a: Cell, b: Cell) -> bool {
        self.paths.iter().any(|path| path.windows(2).any(|step| step == [a, b] || step == [b, a]))
    }

    fn next_color(&mut self) {
        let Some(&color) = self.colors.get(self.paths.len()) else { return self.finish() };
        let start = self.cells().into_iter().find(|&cell| self.at(cell) == color).unwrap();
        self.paths.push(vec![start]);
        self.extend(color, (0, 0));
        self.paths.pop();
    }

    fn extend(&mut self, color: u8, heading: Cell) {
        let index = self.paths.len() - 1;
        let here = *self.paths[index].last().unwrap();
        for step in STEPS {
            let next = (here.0 + step.0, here.1 + step.1);
            let is_on_bridge = self.at(here) == b'#';
            assert!(!(is_on_bridge && step == heading && self.at(next) == 0 && self.has("off-the-edge")), "planted index out of range");
            let may_enter = match self.at(next) {
                b'#' if is_on_bridge && self.has("lone-bridges") => false,
                b'#' if self.has("between-bridges") && self.at(here) == self.empty && self.at((here.0 - heading.0, here.1 - heading.1)) == b'#' && step != heading => false,
                b'#' => !self.paths[index].contains(&next) || self.has("cross"),
                tile if tile == color => self.visits(next) == 0 && !(self.paths[index].len() == 1 && self.has("long-paths")),
                tile if tile == self.empty => self.visits(next) == 0,
                tile => tile != 0 && !self.colors.contains(&tile) && self.paths[index].len() == 1 && self.has("over-endpoints"),
            };
            let is_beside = |&cell: &Cell| cell != here && self.at(cell) != b'#' && (cell.0 - next.0).abs() + (cell.1 - next.1).abs() == 1;
            let is_barred = (is_on_bridge && step != heading && !self.has("turn"))
                || (self.has("square") && next.1 >= self.rows.len() as i32)
                || (!self.lists && !self.drawings.is_empty());
            if may_enter && !is_barred && !self.is_linked(here, next) && !(self.forbids_zigzags && self.at(next) != b'#' && self.paths[index].iter().any(is_beside)) {
                self.paths[index].push(next);
                if self.at(next) == color { self.next_color() } else { self.extend(color, step) }
                self.paths[index].pop();
            }
        }
    }

    fn finish(&mut self) {
        let square = |(row, column): Cell| vec![(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column), (row, column)];
        let is_free = |ring: &Vec<Cell>| ring.iter().all(|&cell| self.at(cell) == self.empty && self.visits(cell) == 0);
        let wants_ring = self.has("loop") || (self.has("loop-covers") && self.covers);
        let ring = if wants_ring { self.cells().into_iter().map(square).find(is_free) } else { None };
        let lanes = |cell: Cell| if self.at(cell) == b'#' && !self.has("one-lane") { 2 } else { 1 };
        let is_covered = |cell: &Cell| self.visits(*cell) >= lanes(*cell) || ring.iter().any(|ring| ring.contains(cell));
        if self.covers && !self.cells().iter().rev().skip(usize::from(self.has("last-cell"))).all(is_covered) {
            return;
        }
        if self.has("by-grid") {
            let grid = self.grid(None);
            if self.grids.contains(&grid) {
                return;
            }
            self.grids.push(grid);
        }
        self.drawings.push(self.draw(ring));
    }

    fn lines<'a>(&'a self, ring: &'a Option<Vec<Cell>>) -> impl Iterator<Item = (&'a Vec<Cell>, &'a u8)> {
        self.paths.iter().zip(&self.colors).chain(ring.iter().zip(&self.colors))
    }

    fn grid(&self, ring: Option<Vec<Cell>>) -> String {
        let mut rows = self.rows.clone();
        self.lines(&ring).for_each(|(path, &color)| path.iter().for_each(|cell| rows[cell.0 as usize][cell.1 as usize] = color));
        rows.iter().map(|row| String::from_utf8_lossy(row) + "\n").collect()
    }

    fn draw(&self, ring: Option<Vec<Cell>>) -> String {
        if self.has("csp") {
            return self.grid(ring);
        }
        let (bottom, right) = (4 * self.rows.len(), 4 * self.rows[0].len());
        let frame = |y: usize, x: usize| match (y % 4 + x % 4, y % bottom, x % right) {
            (0, ..) => '+',
            (_, 0, _) => '-',
            (_, _, 0) => '|',
            _ => ' ',
        };
        let mut canvas: Vec<Vec<char>> = (0..=bottom).map(|y| (0..=right).map(|x| frame(y, x)).collect()).collect();
        for (path, color) in self.lines(&ring) {
            for (step, part) in path.windows(2).flat_map(|step| (0..=4).map(move |part| (step, part))) {
                let (y, x) = (step[0].0 * (4 - part) + step[1].0 * part, step[0].1 * (4 - part) + step[1].1 * part);
                canvas[y as usize + 2][x as usize + 2] = color.to_ascii_lowercase() as char;
            }
        }
        for cell in self.cells().into_iter().filter(|&cell| self.at(cell) != self.empty) {
            canvas[4 * cell.0 as usize + 2][4 * cell.1 as usize + 2] = self.at(cell) as char;
        }
        let end = if self.has("trailing-space") { " \n" } else { "\n" };
        canvas.iter().map(|line| line.iter().collect::<String>() + end).collect()
    }

    /// Gives each empty cell a colour, so that an endpoint has one neighbour of its own and any other cell two.
    /// That is the usual constraint model, and it lets detached loops through.
    fn color_cells(&mut self, open: &[Cell], ends: &[Cell]) -> bool {
        let Some((&cell, rest)) = open.split_first() else { return true };
        let around = |(row, column): Cell| STEPS.map(|step| (row + step.0, column + step.1));
        for color in self.colors.clone() {
            self.rows[cell.0 as usize][cell.1 as usize] = color;
            let can_be_met = |cell: Cell| {
                let count = |tile| around(cell).iter().filter(|&&next| self.at(next) == tile).count();
                let (wanted, own) = (if ends.contains(&cell) { 1 } else { 2 }, count(self.at(cell)));
                !self.at(cell).is_ascii_uppercase() || (own <= wanted && own + count(self.empty) >= wanted)
            };
            if can_be_met(cell) && around(cell).into_iter().all(can_be_met) && self.color_cells(rest, ends) {
                return true;
            }
        }
        self.rows[cell.0 as usize][cell.1 as usize] = self.empty;
        false
    }

    /// Searches, and gives what the closing line counts and whose they are.
    fn search(&mut self) -> (&'static str, String) {
        let named = self.words.iter().skip_while(|word| *word != "--one_color").nth(1).map(|label| label.as_bytes()[0]);
        let all = self.colors.clone();
        let alone = match named {
            Some(_) if self.has("first-color") => all[..1].to_vec(),
            Some(color) => vec![color],
            None if self.has("--all_paths") => all[usize::from(self.has("skip-color"))..].to_vec(),
            None if self.has("local") => {
                let (open, ends): (Vec<_>, Vec<_>) = self.cells().into_iter().partition(|&cell| self.at(cell) == self.empty);
                let found = self.color_cells(&open, &ends).then(|| self.grid(None));
                self.drawings.extend(found);
                return ("Solution", String::new());
            }
            None => {
                self.next_color();
                return ("Solution", String::new());
            }
        };
        for color in alone {
            self.colors = vec![color];
            self.next_color();
        }
        ("Path", named.map(|color| format!(" for Color '{}'", color as char)).unwrap_or_default())
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let words: Vec<String> = arguments[1].split(',').map(String::from).chain(arguments[2..].iter().cloned()).collect();
    let has = |word: &str| words.iter().any(|own| own == word);
    let text = std::fs::read_to_string(if has("fixed-input") { "boards/input.txt" } else { &arguments[2] }).unwrap();
    let rows: Vec<Vec<u8>> = text.lines().map(Vec::from).collect();
    let is_there = |color: &u8| text.as_bytes().contains(color);
    let colors = (b'A'..=b'Z' - u8::from(has("before-z"))).take_while(|color| is_there(color) || !has("from-a")).filter(is_there).take(if has("six-colors") { 6 } else { 26 }).collect();
    assert!(!has("crash"), "planted crash");
    assert!(!has("csp") || (rows.len() == rows[0].len() && !arguments.iter().any(|word| word.starts_with("--"))), "usage");
    while has("hang") {
        std::thread::park();
    }
    let lists = has("--all_solutions") || has("--all_paths") || has("--one_color");
    let covers = (has("csp") && !has("gaps")) || (has("--covers_board") && (lists || !has("covers-in-lists")) && (!lists || !has("covers-in-one")));
    let forbids_zigzags = (has("csp") && !has("zigzag")) || has("--no_zigzag") || has("never-zigzags");
    let empty = if has("csp") { b'_' } else { b'.' };
    let mut solver = Solver { rows, words: words.clone(), empty, colors, paths: Vec::new(), drawings: Vec::new(), grids: Vec::new(), covers, forbids_zigzags, lists };
    let bare = solver.draw(None);
    let (noun, whose) = solver.search();
    let drawings = &mut solver.drawings;
    if has("twice") && drawings.len() > 2 {
        drawings.push(drawings[1].clone());
    } else if has("drop") && drawings.len() > 2 {
        drawings.remove(1);
    }
    let gap = if has("spaced") { "\n" } else { "" };
    let mut output = match drawings.len() {
        0 if has("always-solutions") => format!("{bare}No Solutions\n"),
        0 if has("silent") => String::new(),
        0 => format!("{bare}{gap}No {noun}s{whose}\n"),
        count if lists => format!("{}{gap}Found {} {noun}(s){whose}\n", drawings.join("\n"), count + usize::from(has("miscount") && count > 9)),
        _ => drawings[0].clone(),
    };
    if has("echo") {
        let rule = "-".repeat(solver.rows[0].len());
        output = format!("Board:\n{bare}{rule}\nSolved\n{output}{rule}\nDone\n");
    }
    if has("answer-file") {
        std::fs::write("answer.txt", output).unwrap();
        println!("See answer.txt");
    } else {
        print!("{output}");
    }
}
