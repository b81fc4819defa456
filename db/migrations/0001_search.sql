-- What was said in each main transcript. A row's rowid is its event's id.
CREATE VIRTUAL TABLE `said` USING fts5(`text`, tokenize = 'unicode61 remove_diacritics 2');
