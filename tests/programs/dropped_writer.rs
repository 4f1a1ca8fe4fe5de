// Checks every write, but leaves the last flush to `drop`, which discards its error.
use std::fs::File;
use std::io::{BufWriter, Result, Write};

fn main() -> Result<()> {
    let mut out = BufWriter::new(File::create("out")?);
    for line in 0..5000 {
        writeln!(out, "line {line}")?;
    }
    Ok(())
}
