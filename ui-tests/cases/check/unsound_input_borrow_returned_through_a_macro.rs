use ecs::prelude::*;

#[derive(Debug)]
struct Quote<'a>(&'a str);

impl std::fmt::Display for Quote<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for Quote<'_> {}

macro_rules! outcome {
    () => { Result<(), Quote<'a>> };
}

#[system] //~ E0521
fn complain<'a>(text: In<&'a str>) -> outcome!() {
    Err(Quote(*text))
}

fn main() {}
