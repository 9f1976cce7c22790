//! Errors that are borrowed or opaque.

use std::error::Error;
use std::str::FromStr;

use ecs::prelude::*;

/// Some text.
#[component]
pub struct Text(pub String);

/// Elision ties its error to its parameter.
#[system]
fn quote(text: &Text) -> Result<(), &str> {
    Err(&text.0)
}

/// In edition 2024 its error would capture the borrow.
#[system]
fn parse(text: &mut Text) -> Result<(), impl Error> {
    text.0.parse().map(|_: u32| text.0.clear())
}

/// Its error needs its type parameter.
#[system]
fn parse_as<T>(text: &Text) -> Result<(), impl Error + Send + Sync>
where
    T: FromStr<Err: Error + Send + Sync>,
{
    text.0.parse().map(|_: T| ())
}

/// Its error is opaque and borrowed.
#[system]
fn convert(text: &Text) -> Result<(), impl Into<Box<dyn Error + Send + Sync>> + '_> {
    Err(&text.0[..1])
}

#[derive(Default)]
struct Reader(String);

#[system]
impl Reader {
    fn for_each(&mut self, text: &Text) -> Result<(), impl Error> {
        self.0.clone_from(&text.0);
        text.0.parse().map(|_: char| ())
    }

    fn post(&self) -> Result<(), &str> {
        Err(&self.0)
    }
}

solver! {
    /// Every system fails.
    pub Game { jobs { quote, parse, parse_as::<bool>, convert, Reader } }
}

#[test]
fn a_borrowed_or_opaque_error_becomes_a_failure() {
    let mut world = World::new();
    let _ = world.spawn(Text("ten".into()));
    let mut game = Game::new(&mut world).unwrap();
    let error = game.update(&mut world).unwrap_err();
    let texts = error.failures().iter().map(|it| it.error().to_string());
    let expected = [
        "ten",
        &"ten".parse::<u32>().unwrap_err().to_string(),
        &"ten".parse::<bool>().unwrap_err().to_string(),
        "t",
        &"ten".parse::<char>().unwrap_err().to_string(),
        "ten",
    ];
    assert_eq!(texts.collect::<Vec<_>>(), expected);
}
