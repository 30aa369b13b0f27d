/* Finds where a comment or a string ends. One that is never closed ends with its line or text. */
#pragma once

#include "source/lexer.h"

/* Just past the first @wanted at or after @from; or NULL. */
const char *text_find_end(const Lexer *lexer, const char *from, Slice wanted);

/* Just past the closer of @form; or past the opener of a hole, if that sets *@at_hole. */
const char *form_find_end(const Lexer *lexer, const Form *form, const char *content, bool *at_hole);

/* Just past the closing tag; the lexer's own place if there is none. */
const char *heredoc_find_end(Lexer *lexer, const Heredoc *heredoc);

/* For the table of languages. */
FormMeasure measure_byte;           /* keeps a later form from matching */
FormMeasure measure_pair;           /* the opener and one mark: \" and $' */
FormMeasure measure_character;      /* ?" */
FormMeasure measure_lifetime;       /* 'a */
FormMeasure measure_tagged_string;  /* R"tag(...)tag" */
FormMeasure measure_hashed_string;  /* r#"..."# */
FormMeasure measure_percent_string; /* %w(...) */
FormMeasure measure_regex;          /* /.../ */
FormMeasure measure_heredoc;        /* <<TAG, whose body the lexer reads after this line */
