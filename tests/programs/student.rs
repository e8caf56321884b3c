//! A small solver that shares nothing with flowsat, with one bug planted on request.
//!
//! Usage: student BUG FILE [--covers_board] [--no_zigzag] [--all_solutions]

type Cell = (i32, i32);

struct Solver {
    rows: Vec<Vec<u8>>,
    arguments: Vec<String>,
    colors: Vec<u8>,
    paths: Vec<Vec<Cell>>,
    drawings: Vec<String>,
}

impl Solver {
    fn has(&self, word: &str) -> bool {
        self.arguments.iter().any(|argument| argument == word)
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
        for step in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            let next = (here.0 + step.0, here.1 + step.1);
            let turns_on_bridge = self.at(here) == b'#' && step != heading && !self.has("turn");
            let may_enter = match self.at(next) {
                b'#' => !self.paths[index].contains(&next) || self.has("cross"),
                tile => (tile == b'.' || tile == color) && self.visits(next) == 0,
            };
            if may_enter && !turns_on_bridge && !self.is_linked(here, next) {
                self.paths[index].push(next);
                if self.at(next) == color { self.next_color() } else { self.extend(color, step) }
                self.paths[index].pop();
            }
        }
    }

    fn finish(&mut self) {
        let square = |(row, column): Cell| vec![(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column), (row, column)];
        let is_free = |ring: &Vec<Cell>| ring.iter().all(|&cell| self.at(cell) == b'.' && self.visits(cell) == 0);
        let ring = self.cells().into_iter().map(square).find(is_free).filter(|_| self.has("loop"));
        let is_covered = |cell: &Cell| self.visits(*cell) > usize::from(self.at(*cell) == b'#');
        let touches = |a: Cell, b: Cell| (a.0 - b.0).abs() + (a.1 - b.1).abs() == 1 && self.at(a) != b'#' && self.at(b) != b'#';
        let zigzags = |path: &Vec<Cell>| path.iter().any(|&a| path.iter().any(|&b| touches(a, b) && !self.is_linked(a, b)));
        if (!self.has("--covers_board") || self.cells().iter().all(is_covered)) && !(self.has("--no_zigzag") && self.paths.iter().any(zigzags)) {
            self.drawings.push(self.draw(ring));
        }
    }

    fn draw(&self, ring: Option<Vec<Cell>>) -> String {
        let (bottom, right) = (4 * self.rows.len(), 4 * self.rows[0].len());
        let frame = |y: usize, x: usize| match (y % 4 + x % 4, y % bottom, x % right) {
            (0, ..) => '+',
            (_, 0, _) => '-',
            (_, _, 0) => '|',
            _ => ' ',
        };
        let mut canvas: Vec<Vec<char>> = (0..=bottom).map(|y| (0..=right).map(|x| frame(y, x)).collect()).collect();
        for (path, color) in self.paths.iter().zip(&self.colors).chain(ring.iter().zip(&self.colors)) {
            for (step, part) in path.windows(2).flat_map(|step| (0..=4).map(move |part| (step, part))) {
                let (y, x) = (step[0].0 * (4 - part) + step[1].0 * part, step[0].1 * (4 - part) + step[1].1 * part);
                canvas[y as usize + 2][x as usize + 2] = color.to_ascii_lowercase() as char;
            }
        }
        for cell in self.cells().into_iter().filter(|&cell| self.at(cell) != b'.') {
            canvas[4 * cell.0 as usize + 2][4 * cell.1 as usize + 2] = self.at(cell) as char;
        }
        canvas.iter().map(|line| line.iter().collect::<String>() + "\n").collect()
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let rows: Vec<Vec<u8>> = std::fs::read_to_string(&arguments[2]).unwrap().lines().map(Vec::from).collect();
    let colors = (b'A'..=b'Z').filter(|color| rows.concat().contains(color)).collect();
    let mut solver = Solver { rows, arguments, colors, paths: Vec::new(), drawings: Vec::new() };
    assert!(!solver.has("crash"), "planted crash");
    while solver.has("hang") {
        std::thread::park();
    }
    solver.next_color();
    if solver.has("twice") && solver.drawings.len() > 2 {
        solver.drawings.push(solver.drawings[1].clone());
    } else if solver.has("drop") && solver.drawings.len() > 2 {
        solver.drawings.remove(1);
    }
    match solver.drawings.len() {
        0 => println!("{}No Solutions", solver.draw(None)),
        count if solver.has("--all_solutions") => println!("{}Found {count} Solution(s)", solver.drawings.join("\n")),
        _ => print!("{}", solver.drawings[0]),
    }
}
