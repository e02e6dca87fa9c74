//! Turns each tick's rows of numbers into columns of small differences, which compress well.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use swoop_shared::event::PlayerId;

pub type Row<const N: usize> = (PlayerId, [i32; N]);

#[derive(Default, Serialize, Deserialize)]
pub struct Columns(BTreeMap<PlayerId, Vec<Vec<i32>>>);

impl Columns {
    /// Each player's first column is the ticks that it has a row on. The next `smooth` are differenced twice.
    pub fn pack<const N: usize>(ticks: impl Iterator<Item = impl Iterator<Item = Row<N>>>, smooth: usize) -> Self {
        let mut players: BTreeMap<PlayerId, Vec<Vec<i32>>> = BTreeMap::new();
        for (tick, rows) in (0..).zip(ticks) {
            for (id, row) in rows {
                let columns = players.entry(id).or_insert_with(|| vec![Vec::new(); N + 1]);
                columns.iter_mut().zip([tick].into_iter().chain(row)).for_each(|(column, value)| column.push(value));
            }
        }
        Self(players).each_column(smooth, |last, value| value.wrapping_sub(std::mem::replace(last, value)))
    }

    /// The rows of each of `ticks` ticks, or `None` if the columns are not what `pack` makes.
    pub fn unpack<const N: usize>(self, ticks: usize, smooth: usize) -> Option<Vec<Vec<Row<N>>>> {
        let summed = self.each_column(smooth, |sum, value| {
            *sum = sum.wrapping_add(value);
            *sum
        });
        let mut rows = vec![Vec::new(); ticks];
        for (id, columns) in summed.0 {
            let (when, values) =
                columns.split_first().filter(|(when, values)| when.len() <= ticks && values.len() == N)?;
            for (index, tick) in when.iter().enumerate() {
                let mut row = [0; N];
                for (value, column) in row.iter_mut().zip(values) {
                    *value = *column.get(index)?;
                }
                rows.get_mut(*tick as usize)?.push((id, row));
            }
        }
        Some(rows)
    }

    fn each_column(mut self, smooth: usize, scan: impl Fn(&mut i32, i32) -> i32) -> Self {
        for (index, column) in self.0.values_mut().flat_map(|columns| columns.iter_mut().enumerate()) {
            for _ in 0..if index <= smooth { 2 } else { 1 } {
                let mut state = 0;
                column.iter_mut().for_each(|value| *value = scan(&mut state, *value));
            }
        }
        self
    }
}
