-- Each answer, with the schedule that it led to. A card's schedule is that of its last row.
-- Times are Unix seconds. A state is 0 for new, 1 for learning, 2 for review and 3 for relearning.
-- The checks are run whenever the file is opened, so a spoilt value is reported as damage.
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    card TEXT NOT NULL,
    reviewed_at INTEGER NOT NULL CHECK (reviewed_at BETWEEN 0 AND 1e11),
    grade INTEGER NOT NULL CHECK (grade BETWEEN 1 AND 4),
    mode TEXT NOT NULL,
    state_before INTEGER NOT NULL CHECK (state_before BETWEEN 0 AND 3),
    state INTEGER NOT NULL CHECK (state BETWEEN 1 AND 3),
    step INTEGER CHECK (state = 2 OR ifnull(step, -1) BETWEEN 0 AND 1e3),
    stability REAL NOT NULL CHECK (stability BETWEEN 1e-9 AND 1e99),
    difficulty REAL NOT NULL CHECK (difficulty BETWEEN 1 AND 10),
    due INTEGER NOT NULL CHECK (due BETWEEN 0 AND 1e11),
    lapses INTEGER NOT NULL CHECK (lapses BETWEEN 0 AND 1e9)
);

CREATE INDEX reviews_by_card ON reviews (card);

-- A card that is buried until a time, or suspended if there is none.
CREATE TABLE holds (card TEXT PRIMARY KEY, until INTEGER CHECK (until BETWEEN 0 AND 1e11));
