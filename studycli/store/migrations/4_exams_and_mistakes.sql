-- An answer whose due day was brought forward to an exam. Once the exam's day has ended, the usual one holds again.
CREATE TABLE exam_dues (
    review INTEGER PRIMARY KEY,
    exam_ends INTEGER NOT NULL CHECK (exam_ends BETWEEN 0 AND 1e11),
    usual_due INTEGER NOT NULL CHECK (usual_due BETWEEN 0 AND 1e11)
);

-- An answer that moves no schedule.
CREATE TABLE cram_answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    card TEXT NOT NULL,
    answered_at INTEGER NOT NULL CHECK (answered_at BETWEEN 0 AND 1e11),
    grade INTEGER NOT NULL CHECK (grade BETWEEN 1 AND 4),
    mode TEXT NOT NULL
);

-- A typed answer that was wrong, in LaTeX.
CREATE TABLE wrong_answers (id INTEGER PRIMARY KEY AUTOINCREMENT, card TEXT NOT NULL, latex TEXT NOT NULL);

CREATE INDEX wrong_answers_by_card ON wrong_answers (card);

-- Each try at fitting FSRS: how many answers there were, and the parameters in force after it, as JSON.
CREATE TABLE fits (id INTEGER PRIMARY KEY, answers INTEGER NOT NULL, parameters TEXT NOT NULL CHECK (json_valid(parameters)));
