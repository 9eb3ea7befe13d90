#include "bench/base/memory.h"
#include "bench/base/text.h"
#include "tests/support/program.h"

#define LOST "\xEF\xBF\xBD"

static const char *escaped(void (*escape)(struct buffer *, const char *), const char *text) {
    struct buffer out = {0};
    escape(&out, text);
    const char *result = format_text("%s", buffer_text(&out));
    buffer_free(&out);
    return result;
}

static void utf8_keeps_only_well_formed_sequences(void **state) {
    (void)state;
    const char *valid = "a\xC2\x80\xE0\xA0\x80\xED\x9F\xBF\xF0\x90\x80\x80\xF4\x8F\xBF\xBF";
    assert_string_equal(escaped(escape_utf8, valid), valid);
    assert_string_equal(escaped(escape_utf8, "caf\xE9!"), "caf" LOST "!");
    assert_string_equal(escaped(escape_utf8, "\xE2\x82"), LOST LOST);                   // cut off
    assert_string_equal(escaped(escape_utf8, "\xC0\xAF"), LOST LOST);                   // overlong
    assert_string_equal(escaped(escape_utf8, "\xED\xA0\x80"), LOST LOST LOST);          // surrogate
    assert_string_equal(escaped(escape_utf8, "\xF4\x90\x80\x80"), LOST LOST LOST LOST); // too high
}

static void a_shell_reads_the_word_back(void **state) {
    (void)state;
    const char *words[] = {"",  "a b",       "it's",    "$HOME", "`true`",
                           "*", "~",         "a\nb",    "\xFF",  "\\",
                           "#", "\033[2J\r", "a\n ::b", "##[c]", "\xC2\x9B'"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *word = escaped(escape_shell, words[i]);
        assert_string_equal(escaped(escape_terminal_lines, word), word);
        assert_string_equal(run_shell(format_text("printf '[%%s]' %s x", word)).out,
                            format_text("[%s][x]", words[i]));
    }
    assert_string_equal(escaped(escape_shell, "--n=0.1..0.9:0.1,a/b"), "--n=0.1..0.9:0.1,a/b");
}

static void markup_stays_text(void **state) {
    (void)state;
    assert_string_equal(escaped(escape_xml, "<a b=\"c\">&'\n\x01"),
                        "&lt;a b=&quot;c&quot;&gt;&amp;&#39;&#10;" LOST);
    assert_string_equal(escaped(escape_markdown, "a|*b*\n[c](d)<e>`\\"),
                        "a\\|\\*b\\* \\[c\\](d)&lt;e&gt;\\`\\\\");
    assert_string_equal(escaped(escape_markdown, "bfs-deque 0.5"), "bfs-deque 0.5");
}

static void control_characters_become_visible(void **state) {
    (void)state;
    assert_string_equal(escaped(escape_terminal, "\x1B[2J\r\n\xC2\x9B\xC3\xA9"),
                        "\\x1b[2J\\r\\n\\x9b\xC3\xA9");
    assert_string_equal(escaped(escape_terminal_lines, "a\n\tb\x07"), "a\n\tb\\x07");
}

static void no_line_is_a_workflow_command(void **state) {
    (void)state;
    assert_string_equal(escaped(escape_terminal_lines, "::error::x\n \t::y\nstd::sort ##[group]"),
                        "\\x3a:error::x\n \t\\x3a:y\nstd::sort ##\\x5bgroup]");
    assert_string_equal(escaped(escape_terminal, "\u00a0::x"), "\u00a0\\x3a:x");
    assert_string_equal(escaped(escape_markdown, "::x"), "\\::x");
    assert_string_equal(escaped(escape_xml, "##[x]"), "##&#91;x]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(utf8_keeps_only_well_formed_sequences),
        scratch_test(a_shell_reads_the_word_back),
        scratch_test(no_line_is_a_workflow_command),
        scratch_test(markup_stays_text),
        scratch_test(control_characters_become_visible),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
