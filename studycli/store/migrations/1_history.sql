CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    card TEXT NOT NULL,
    reviewed_at TEXT NOT NULL,
    grade INTEGER NOT NULL CHECK (grade BETWEEN 1 AND 4),
    mode TEXT NOT NULL
);

CREATE INDEX reviews_by_card ON reviews (card, id);

CREATE TABLE schedules (
    card TEXT PRIMARY KEY,
    state INTEGER NOT NULL,
    step INTEGER,
    stability REAL NOT NULL,
    difficulty REAL NOT NULL,
    due TEXT NOT NULL,
    last_review TEXT NOT NULL
);
