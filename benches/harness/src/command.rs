//! The command line of the `ratios` program.

use crate::measure::measure;
use crate::report::{self, Build, Standing};
use crate::{Row, chart};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use std::path::PathBuf;
use std::time::Duration;

/// Measures `ecs` beside its peers, and prints the ratios as Markdown.
#[derive(Parser)]
#[command(name = "ratios")]
struct Options {
    /// The rows to run: an id, or the start of several ids. All, if none is given
    rows: Vec<String>,
    /// How long to time each row
    #[arg(long, default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// Also print the time of every contender
    #[arg(long)]
    details: bool,
    /// Draw the main table to this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Only check that the contenders of each row do the same work
    #[arg(long)]
    check: bool,
    /// List the rows
    #[arg(long)]
    list: bool,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// A whole id picks that row alone, even if it starts another.
fn select(mut rows: Vec<Row>, filters: &[String]) -> Result<Vec<Row>> {
    let ids: Vec<_> = rows.iter().map(|row| row.id).collect();
    let picks =
        |filter: &str, id: &str| id == filter || (!ids.contains(&filter) && id.starts_with(filter));
    for filter in filters {
        let known = ids.iter().any(|id| picks(filter, id));
        ensure!(
            known,
            "no row starts with `{filter}`; the rows are {}",
            ids.join(", ")
        );
    }
    rows.retain(|row| filters.is_empty() || filters.iter().any(|filter| picks(filter, row.id)));
    Ok(rows)
}

/// Runs the `ratios` program over `rows`.
///
/// # Errors
/// Fails on an unknown row, on contenders that do different work, and if the chart cannot be written. A missed
/// target is no error.
pub fn main(rows: Vec<Row>) -> Result<()> {
    let options = Options::parse();
    let rows = select(rows, &options.rows)?;
    if options.list {
        rows.iter()
            .for_each(|row| println!("{:22}{}", row.id, row.title));
        return Ok(());
    }
    if options.check {
        for row in &rows {
            println!(
                "{}: {} contenders agree",
                row.id,
                crate::verified(row)?.len()
            );
        }
        return Ok(());
    }
    ensure!(
        !cfg!(debug_assertions),
        "times from a debug build mean nothing: add `--release`"
    );

    let mut results = Vec::new();
    let count = rows.len();
    for (index, row) in rows.into_iter().enumerate() {
        eprintln!("[{}/{count}] {}", index + 1, row.id);
        let measured = measure(row, options.seconds)?;
        if options.details {
            print!("{}", report::details(&measured));
        }
        results.push(measured);
    }

    let build = match option_env!("RUSTFLAGS") {
        Some(flags) if flags.contains("target-cpu") => Build::Native,
        _ => Build::Default,
    };
    let standings = Standing::all(&results, build)?;
    print!("{}", report::against_peers(&standings));
    print!("{}", report::executors(&results));
    print!("{}", report::claims(&results, build)?);
    if let Some(path) = options.chart {
        ensure!(!standings.is_empty(), "none of these rows is in the chart");
        chart::draw(&standings, &path)
            .with_context(|| format!("cannot draw {}", path.display()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selected(filter: &str) -> Result<Vec<&'static str>> {
        let rows = ["one-1k", "one-1m", "insert", "insert-sparse"].map(|id| Row::new(id, ""));
        Ok(select(rows.into(), &[filter.into()])?
            .iter()
            .map(|row| row.id)
            .collect())
    }

    #[test]
    fn a_prefix_picks_several_rows_and_a_whole_id_picks_one() {
        assert_eq!(selected("one").unwrap(), ["one-1k", "one-1m"]);
        assert_eq!(selected("insert").unwrap(), ["insert"]);
    }

    #[test]
    fn an_unknown_row_is_an_error_that_lists_the_rows() {
        assert!(
            selected("two")
                .unwrap_err()
                .to_string()
                .contains("one-1k, one-1m")
        );
    }
}
