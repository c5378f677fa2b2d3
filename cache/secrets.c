#include "cache/secrets.h"

#include <string.h>

#define MASK "***"
#define QUOTES "\"'\\"
#define DIGITS "0123456789"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* "apiKey2" and "API_KEY_2" both have the parts "api" and "key". */
static struct words parts_of(const char *name)
{
    struct text spaced = {0};
    for (const char *at = name; *at; at++) {
        if (at > name && strchr(UPPER, *at) && strchr(LOWER, at[-1]))
            text_add_char(&spaced, '_');
        text_add_char(&spaced, *at);
    }
    return words_split(str_lower(text_string(&spaced)), "_" DIGITS);
}

static bool is_secret_word(const char *word)
{
    const struct words stems =
        words_split("secret password passwd passphrase passcode credential", " ");
    WORDS_EACH (stem, &stems)
        if (strstr(word, *stem))
            return true;
    if (str_ends(word, "key"))
        return !str_among(word, "monkey donkey turkey hockey hotkey");
    return str_ends(word, "token") ||
           str_among(word, "pass pwd pw pin psk pat auth authorization bearer cookie creds salt "
                           "pepper hmac jwt dsn webhook license licence");
}

/* It takes SERVICE_TOKEN and DBPASSWORD, and leaves KEY_TYPE, MAX_TOKENS and MONKEY. */
static bool is_secret_name(const char *name)
{
    const struct words parts = parts_of(name);
    if (!parts.count ||
        str_among(parts.at[parts.count - 1], "t type bits bytes size len length count"))
        return false;
    WORDS_EACH (part, &parts)
        if (is_secret_word(*part))
            return true;
    return false;
}

static bool holds_any(const char *text, size_t size, const char *characters)
{
    return strcspn(text, characters) < size;
}

/* A URL with a password, a well-known kind of key, or a long run of random letters and digits. */
static bool is_secret_value(const char *value)
{
    enum { LEAST_RANDOM = 20 };
    const struct words starts = words_split("ghp_ gho_ ghs_ github_pat_ glpat- xoxb- xoxp- sk- "
                                            "sk_live_ hf_ nvapi- AKIA AIza eyJ -----BEGIN",
                                            " ");
    WORDS_EACH (start, &starts)
        if (str_starts(value, *start) && strcspn(value, QUOTES ",") >= LEAST_RANDOM)
            return true;
    const char *address = str_after(value + strspn(value, LOWER DIGITS "+"), "://");
    if (address && holds_any(address, strcspn(address, "/ " QUOTES), "@"))
        return true;
    const size_t size = strspn(value, LOWER UPPER DIGITS "+");
    return size >= LEAST_RANDOM && holds_any(value, size, LOWER) && holds_any(value, size, UPPER) &&
           holds_any(value, size, DIGITS);
}

/* Without the D of -D or /D, and without a macro's parameters. */
static const char *name_before(const char *text, const char *equals)
{
    const char *end = equals;
    if (end > text && end[-1] == ')')
        while (end > text && *end != '(')
            end--;
    const char *start = end;
    while (start > text && char_is_word(start[-1]))
        start--;
    start += start > text && start < end && *start == 'D' && strchr("-/", start[-1]);
    return str_slice(start, (size_t)(end - start));
}

/* A switch, as in -DUSE_AUTH=1, keeps no secret. */
static bool is_switch(const char *value)
{
    enum { MOST_DIGITS = 2 };
    const size_t size = strcspn(value, QUOTES ", ");
    return size ? size <= MOST_DIGITS && strspn(value, DIGITS) == size : !*value;
}

/* Where the first secret value starts, or NULL. */
static const char *find_secret(const char *text)
{
    for (const char *equals = text; (equals = strchr(equals, '=')); equals++) {
        const char *value = equals + 1 + strspn(equals + 1, QUOTES);
        if (is_secret_value(value) ||
            (is_secret_name(name_before(text, equals)) && !is_switch(equals + 1)))
            return equals + 1;
    }
    return NULL;
}

bool secrets_appear_in(const char *text)
{
    return find_secret(text) != NULL;
}

/*
 * nvcc, the shell and the host compiler each split a word differently, so everything after a
 * secret's name is masked. Its pieces are collected, since a compiler's message may quote any of
 * them.
 */
static void mask_assignment(const char **text, struct words *pieces)
{
    const char *value = *text ? find_secret(*text) : NULL;
    if (!value)
        return;
    const struct words found = words_split(value, QUOTES " ,;:=@/.+-(){}");
    words_extend(pieces, &found);
    *text = str_format("%s" MASK, str_slice(*text, (size_t)(value - *text)));
}

static void mask_words(struct words *words, struct words *pieces)
{
    LIST_EACH (const char *, word, words)
        mask_assignment(word, pieces);
}

static void mask_message(const char **message, const struct words *pieces)
{
    enum { SHORTEST = 3 };
    mask_assignment(message, &(struct words){0});
    WORDS_EACH (piece, pieces)
        if (*message && strlen(*piece) >= SHORTEST)
            *message = str_replace(*message, *piece, MASK);
}

static void mask_changes(struct changes *changes, const struct words *pieces)
{
    LIST_EACH (struct change, change, changes) {
        mask_message(&change->detail, pieces);
        mask_message(&change->reason, pieces);
        mask_message(&change->fix, pieces);
    }
}

static void mask_messages(struct record *record, const struct words *pieces)
{
    mask_message(&record->error, pieces);
    mask_changes(&record->changes, pieces);
    mask_changes(&record->warnings, pieces);
    LIST_EACH (struct site, place, &record->places)
        mask_message(&place->words, pieces);
    LIST_EACH (struct crash, crash, &record->crashes)
        mask_message(&crash->message, pieces);
}

void secrets_mask(struct record *record)
{
    struct words pieces = {0};
    mask_words(&record->argv, &pieces);
    mask_words(&record->final_argv, &pieces);
    LIST_EACH (struct flag_change, flag, &record->flags) {
        mask_assignment(&flag->old, &pieces);
        mask_words(&flag->with, &pieces);
    }
    /* A short secret could be found again from the hash of its command. */
    if (pieces.count)
        record->inputs = (struct call_inputs){0};
    mask_messages(record, &pieces);
}

void secrets_mask_repeats(struct record *record, const struct words *words)
{
    struct words pieces = {0};
    WORDS_EACH (word, words)
        mask_assignment(&(const char *){*word}, &pieces);
    if (pieces.count)
        mask_messages(record, &pieces);
}
