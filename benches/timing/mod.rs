use std::time::Instant;

/// The result, and the seconds it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    let result = std::hint::black_box(work());
    (result, began.elapsed().as_secs_f64())
}

/// In milliseconds.
pub struct Times {
    pub median: f64,
    pub mean: f64,
    pub p99: f64,
    pub max: f64,
}

impl Times {
    pub fn of(seconds: impl IntoIterator<Item = f64>) -> Self {
        let mut all: Vec<_> = seconds.into_iter().map(|seconds| seconds * 1e3).collect();
        all.sort_by(f64::total_cmp);
        let at = |share: f64| all[((all.len() - 1) as f64 * share).round() as usize];
        Self { median: at(0.5), mean: all.iter().sum::<f64>() / all.len() as f64, p99: at(0.99), max: at(1.0) }
    }
}

impl std::fmt::Display for Times {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { median, mean, p99, max } = self;
        write!(f, "median {median:.4} ms, mean {mean:.4}, p99 {p99:.3}, max {max:.3}")
    }
}
