//! The edges between a grid's cells, packed so that those of one cell lie together.

#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub to: u32,
    /// Whether a door or the like is in the way.
    pub is_gated: bool,
}

/// Two cells between which a player can move, either way. `from` is the one that was surveyed first.
#[derive(Clone, Copy)]
pub struct Connection {
    pub from: u32,
    pub to: u32,
    pub is_gated: bool,
}

#[derive(Default)]
pub struct Edges {
    /// Both ways of each connection, sorted by the cell that it leaves and then by the other.
    edges: Vec<Edge>,
    /// For each cell, where its edges start. One more entry marks the end of the last cell's.
    starts: Vec<u32>,
}

impl Edges {
    /// `connections` must be in the order of their `from`.
    pub fn new(cell_count: usize, mut connections: Vec<Connection>) -> Self {
        for from_one_cell in connections.chunk_by_mut(|a, b| a.from == b.from) {
            from_one_cell.sort_unstable_by_key(|connection| connection.to);
        }

        // A counting sort. First each entry of `starts` is made the end of its cell's edges.
        let mut starts = vec![0_u32; cell_count + 1];
        for connection in &connections {
            starts[connection.from as usize] += 1;
            starts[connection.to as usize] += 1;
        }
        for cell in 0..cell_count {
            starts[cell + 1] += starts[cell];
        }

        // Then the edges are filled in from the back, which moves each entry down to the start.
        let mut edges = vec![Edge::default(); 2 * connections.len()];
        let mut prepend = |cell: u32, edge: Edge| {
            let start = &mut starts[cell as usize];
            *start -= 1;
            edges[*start as usize] = edge;
        };
        for &Connection { from, to, is_gated } in connections.iter().rev() {
            prepend(from, Edge { to, is_gated });
            prepend(to, Edge { to: from, is_gated });
        }
        Self { edges, starts }
    }

    pub fn of_cell(&self, cell: usize) -> &[Edge] {
        &self.edges[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }
}
