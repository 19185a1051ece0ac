-- Each answer, with the schedule that it led to. A card's schedule is that of its last row.
-- Times are Unix seconds. A state is 0 for new, 1 for learning, 2 for review and 3 for relearning.
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    card TEXT NOT NULL,
    reviewed_at INTEGER NOT NULL,
    grade INTEGER NOT NULL CHECK (grade BETWEEN 1 AND 4),
    mode TEXT NOT NULL,
    state_before INTEGER NOT NULL CHECK (state_before BETWEEN 0 AND 3),
    state INTEGER NOT NULL CHECK (state BETWEEN 1 AND 3),
    step INTEGER,
    stability REAL NOT NULL,
    difficulty REAL NOT NULL,
    due INTEGER NOT NULL,
    lapses INTEGER NOT NULL
);

CREATE INDEX reviews_by_card ON reviews (card);

-- A card that is buried until a time, or suspended if there is none.
CREATE TABLE holds (card TEXT PRIMARY KEY, until INTEGER);
