//! Every contender of every row as a criterion benchmark, named `row/contender`.

use criterion::{Criterion, criterion_group, criterion_main};

fn rows(criterion: &mut Criterion) {
    for row in ecs_benches::rows() {
        let mut group = criterion.benchmark_group(row.id);
        for contender in &row.contenders {
            // Set up on first use, so that what a filter leaves out costs nothing.
            let mut trial = None;
            group.bench_function(contender.label.to_string(), |bencher| {
                let trial = trial.get_or_insert_with(|| contender.start());
                bencher.iter_custom(|frames| trial.time(frames));
            });
        }
        group.finish();
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = rows
}
criterion_main!(benches);
