AM_CPPFLAGS = -D_GNU_SOURCE -DPKGDATADIR='"$(pkgdatadir)"' -DPKGLIBDIR='"$(pkglibdir)"' \
	-I$(srcdir)/src -I$(srcdir) $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers $(WERROR_CFLAGS)
AR_FLAGS = cr

bin_PROGRAMS = culprit
culprit_SOURCES = src/cli/main.c
culprit_LDADD = libculprit.a $(DEPS_LIBS)

# Everything but main(), so that the unit tests can link it.
noinst_LIBRARIES = libculprit.a
libculprit_a_SOURCES = \
	src/app/app.c \
	src/app/app.h \
	src/app/assist.c \
	src/app/assist.h \
	src/app/batch.c \
	src/app/batch.h \
	src/app/command.c \
	src/app/command.h \
	src/app/command_blame.c \
	src/app/command_demo.c \
	src/app/command_eval.c \
	src/app/command_fixes.c \
	src/app/command_log.c \
	src/app/command_note.c \
	src/app/command_record.c \
	src/app/command_reopen.c \
	src/app/command_session.c \
	src/app/command_suspects.c \
	src/app/command_trace.c \
	src/app/commands.h \
	src/app/data_files.c \
	src/app/data_files.h \
	src/app/eval_log.c \
	src/app/eval_suspects.c \
	src/app/eval_trace.c \
	src/app/evidence.c \
	src/app/evidence.h \
	src/app/options.c \
	src/app/options.h \
	src/app/record.h \
	src/app/request.c \
	src/app/request.h \
	src/app/source_file.c \
	src/app/source_file.h \
	src/base/bundle.c \
	src/base/bundle.h \
	src/base/cells.c \
	src/base/cells.h \
	src/base/chat.c \
	src/base/chat.h \
	src/base/date.c \
	src/base/date.h \
	src/base/db.c \
	src/base/db.h \
	src/base/decode.c \
	src/base/decode.h \
	src/base/error.c \
	src/base/error.h \
	src/base/folder.c \
	src/base/folder.h \
	src/base/gunzip.c \
	src/base/gunzip.h \
	src/base/http.c \
	src/base/http.h \
	src/base/idmap.c \
	src/base/idmap.h \
	src/base/input.c \
	src/base/input.h \
	src/base/job.c \
	src/base/job.h \
	src/base/json.c \
	src/base/json.h \
	src/base/limits.h \
	src/base/names.c \
	src/base/names.h \
	src/base/parallel.c \
	src/base/parallel.h \
	src/base/pattern.c \
	src/base/pattern.h \
	src/base/reader.c \
	src/base/reader.h \
	src/base/save.c \
	src/base/save.h \
	src/base/secrets.c \
	src/base/secrets.h \
	src/base/slice.h \
	src/base/text.c \
	src/base/text.h \
	src/base/unpack.c \
	src/base/unpack.h \
	src/base/xml.c \
	src/base/xml.h \
	src/cli/console.c \
	src/cli/console.h \
	src/cli/help.c \
	src/cli/help.h \
	src/cli/parse.c \
	src/cli/parse.h \
	src/crash/block.c \
	src/crash/block.h \
	src/crash/compiler.c \
	src/crash/crash.h \
	src/crash/dotnet.c \
	src/crash/exception.c \
	src/crash/gdb.c \
	src/crash/go.c \
	src/crash/java.c \
	src/crash/javac.c \
	src/crash/kernel.c \
	src/crash/line.c \
	src/crash/line.h \
	src/crash/linker.c \
	src/crash/native.c \
	src/crash/node.c \
	src/crash/place.c \
	src/crash/place.h \
	src/crash/python.c \
	src/crash/rust.c \
	src/crash/sanitizer.c \
	src/crash/scanner.c \
	src/crash/shape.h \
	src/crash/shapes.c \
	src/crash/take.c \
	src/crash/take.h \
	src/git/blame.c \
	src/git/blame.h \
	src/git/blob.c \
	src/git/blob.h \
	src/git/cache.c \
	src/git/cache.h \
	src/git/commit.c \
	src/git/commit.h \
	src/git/file_history.c \
	src/git/file_history.h \
	src/git/hunks.c \
	src/git/hunks.h \
	src/git/import.c \
	src/git/import.h \
	src/git/index.c \
	src/git/index.h \
	src/git/index_build.c \
	src/git/index_build.h \
	src/git/internal.h \
	src/git/layout.c \
	src/git/layout.h \
	src/git/made.c \
	src/git/made.h \
	src/git/memo.h \
	src/git/name.c \
	src/git/name.h \
	src/git/oid.c \
	src/git/oid.h \
	src/git/patch.c \
	src/git/patch.h \
	src/git/prefix.c \
	src/git/prefix.h \
	src/git/products.c \
	src/git/products.h \
	src/git/renames.c \
	src/git/renames.h \
	src/git/repo.c \
	src/git/repo.h \
	src/git/scratch.c \
	src/git/scratch.h \
	src/git/snapshot.c \
	src/git/snapshot.h \
	src/git/sources.c \
	src/git/sources.h \
	src/git/stats.c \
	src/git/stats.h \
	src/git/tags.c \
	src/git/tags.h \
	src/git/text_diff.c \
	src/git/text_diff.h \
	src/git/tree.c \
	src/git/tree.h \
	src/git/tree_edit.c \
	src/git/tree_edit.h \
	src/git/uncommitted.c \
	src/git/uncommitted.h \
	src/git/walk.c \
	src/git/walk.h \
	src/git/work_tree.c \
	src/git/work_tree.h \
	src/logs/alignment.c \
	src/logs/alignment.h \
	src/logs/cause.c \
	src/logs/cause.h \
	src/logs/clean.c \
	src/logs/clean.h \
	src/logs/cues.c \
	src/logs/cues.h \
	src/logs/drain.c \
	src/logs/drain.h \
	src/logs/dumps.c \
	src/logs/dumps.h \
	src/logs/effort.c \
	src/logs/effort.h \
	src/logs/headers.h \
	src/logs/headers_stamped.c \
	src/logs/headers_structured.c \
	src/logs/headers_tools.c \
	src/logs/line_index.c \
	src/logs/line_index.h \
	src/logs/log_line.c \
	src/logs/log_line.h \
	src/logs/log_reader.c \
	src/logs/log_reader.h \
	src/logs/log_set.c \
	src/logs/log_set.h \
	src/logs/mask.c \
	src/logs/mask.h \
	src/logs/ranking.c \
	src/logs/ranking.h \
	src/logs/record.c \
	src/logs/record.h \
	src/logs/segments.c \
	src/logs/segments.h \
	src/logs/stamp.c \
	src/logs/stamp.h \
	src/logs/timeline.c \
	src/logs/timeline.h \
	src/logs/voting_experts.c \
	src/logs/voting_experts.h \
	src/record/advice.c \
	src/record/advice.h \
	src/record/cases.c \
	src/record/cases.h \
	src/record/cxx_name.c \
	src/record/cxx_name.h \
	src/record/distil.c \
	src/record/distil.h \
	src/record/elf_file.c \
	src/record/elf_file.h \
	src/record/environment.c \
	src/record/environment.h \
	src/record/episode.c \
	src/record/episode.h \
	src/record/framework.c \
	src/record/framework.h \
	src/record/journal.c \
	src/record/journal.h \
	src/record/judge_check.c \
	src/record/judge_cmocka.c \
	src/record/judge_googletest.c \
	src/record/judge_unity.c \
	src/record/launch.c \
	src/record/launch.h \
	src/record/program.c \
	src/record/program.h \
	src/record/project.c \
	src/record/project.h \
	src/record/recipe.c \
	src/record/recipe.h \
	src/record/recording.c \
	src/record/recording.h \
	src/record/relay.c \
	src/record/relay.h \
	src/record/runner.c \
	src/record/runner.h \
	src/record/runner_automake.c \
	src/record/runner_ctest.c \
	src/record/runner_meson.c \
	src/record/runner_plain.c \
	src/record/runner_prove.c \
	src/record/stacks_writer.c \
	src/record/stacks_writer.h \
	src/record/symbols.c \
	src/record/symbols.h \
	src/record/tap.c \
	src/record/tap.h \
	src/record/watchdog.c \
	src/record/watchdog.h \
	src/report/assist_report.c \
	src/report/assist_report.h \
	src/report/document.c \
	src/report/document.h \
	src/report/effort_report.c \
	src/report/effort_report.h \
	src/report/eval_report.c \
	src/report/eval_report.h \
	src/report/fixes_report.c \
	src/report/fixes_report.h \
	src/report/format.c \
	src/report/format.h \
	src/report/log_report.c \
	src/report/log_report.h \
	src/report/ranks_report.c \
	src/report/ranks_report.h \
	src/report/render_csv.c \
	src/report/render_json.c \
	src/report/render_markdown.c \
	src/report/render_text.c \
	src/report/run_report.c \
	src/report/run_report.h \
	src/report/session_report.c \
	src/report/session_report.h \
	src/report/suspects_report.c \
	src/report/suspects_report.h \
	src/report/trace_report.c \
	src/report/trace_report.h \
	src/session/chunks.c \
	src/session/chunks.h \
	src/session/export.c \
	src/session/export.h \
	src/session/notes.c \
	src/session/notes.h \
	src/session/recordings.c \
	src/session/recordings.h \
	src/session/runs.c \
	src/session/runs.h \
	src/session/session.c \
	src/session/session.h \
	src/session/shelf.c \
	src/session/shelf.h \
	src/source/branches.c \
	src/source/branches.h \
	src/source/definition.c \
	src/source/definition.h \
	src/source/forms.c \
	src/source/forms.h \
	src/source/imports.c \
	src/source/imports.h \
	src/source/language.c \
	src/source/language.h \
	src/source/lexed.h \
	src/source/lexer.c \
	src/source/lexer.h \
	src/source/outline.c \
	src/source/outline.h \
	src/source/outline_braces.c \
	src/source/outline_indents.c \
	src/source/outline_words.c \
	src/source/qualified_name.c \
	src/source/qualified_name.h \
	src/source/signature.c \
	src/source/signature.h \
	src/source/source.c \
	src/source/source.h \
	src/source/test_path.c \
	src/source/test_path.h \
	src/source/vocabulary.c \
	src/source/vocabulary.h \
	src/spectrum/call_tree.c \
	src/spectrum/call_tree.h \
	src/spectrum/calls.c \
	src/spectrum/calls.h \
	src/spectrum/evaluation.c \
	src/spectrum/evaluation.h \
	src/spectrum/format_coverage_py.c \
	src/spectrum/format_folded.c \
	src/spectrum/format_gzoltar.c \
	src/spectrum/format_lcov.c \
	src/spectrum/formats.h \
	src/spectrum/formula.c \
	src/spectrum/formula.h \
	src/spectrum/import.c \
	src/spectrum/import.h \
	src/spectrum/likeness.c \
	src/spectrum/likeness.h \
	src/spectrum/load.c \
	src/spectrum/load.h \
	src/spectrum/project_files.c \
	src/spectrum/project_files.h \
	src/spectrum/ranks_file.c \
	src/spectrum/ranks_file.h \
	src/spectrum/spectrum.c \
	src/spectrum/spectrum.h \
	src/spectrum/stacks_file.c \
	src/spectrum/stacks_file.h \
	src/spectrum/suspects.c \
	src/spectrum/suspects.h \
	src/spectrum/terms.c \
	src/spectrum/terms.h \
	src/spectrum/verdicts.c \
	src/spectrum/verdicts.h \
	src/spectrum/wilcoxon.c \
	src/spectrum/wilcoxon.h \
	src/szz/algorithm.c \
	src/szz/algorithm.h \
	src/szz/annotation.c \
	src/szz/annotation.h \
	src/szz/assist.c \
	src/szz/assist.h \
	src/szz/assist_files.c \
	src/szz/assist_files.h \
	src/szz/assist_prompt.c \
	src/szz/assist_prompt.h \
	src/szz/assist_reply.c \
	src/szz/assist_reply.h \
	src/szz/candidates.c \
	src/szz/candidates.h \
	src/szz/chain.c \
	src/szz/chain.h \
	src/szz/code.c \
	src/szz/code.h \
	src/szz/declared.c \
	src/szz/declared.h \
	src/szz/edits.c \
	src/szz/edits.h \
	src/szz/evaluation.c \
	src/szz/evaluation.h \
	src/szz/fix_list.c \
	src/szz/fix_list.h \
	src/szz/fixes.c \
	src/szz/fixes.h \
	src/szz/layout_changes.c \
	src/szz/layout_changes.h \
	src/szz/likeness.c \
	src/szz/likeness.h \
	src/szz/link.c \
	src/szz/link.h \
	src/szz/miss.c \
	src/szz/miss.h \
	src/szz/moves.c \
	src/szz/moves.h \
	src/szz/patchwork.c \
	src/szz/patchwork.h \
	src/szz/refactorings.c \
	src/szz/refactorings.h \
	src/szz/sentences.c \
	src/szz/sentences.h \
	src/szz/starts.c \
	src/szz/starts.h \
	src/szz/trace.c \
	src/szz/trace.h \
	src/szz/trailers.c \
	src/szz/trailers.h \
	src/szz/usages.c \
	src/szz/usages.h \
	src/szz/words.c \
	src/szz/words.h \
	ui/action.c \
	ui/action.h \
	ui/bench.c \
	ui/bench.h \
	ui/desk.c \
	ui/desk.h \
	ui/dispatch.c \
	ui/frame.c \
	ui/pane.c \
	ui/pane.h \
	ui/panes/chain.c \
	ui/panes/diff.c \
	ui/panes/fixes.c \
	ui/panes/help.c \
	ui/panes/log.c \
	ui/panes/log_explain.c \
	ui/panes/log_keys.c \
	ui/panes/log_missing.c \
	ui/panes/log_overview.c \
	ui/panes/log_overview.h \
	ui/panes/log_pager.c \
	ui/panes/log_rows.c \
	ui/panes/log_rows.h \
	ui/panes/log_text.c \
	ui/panes/log_text.h \
	ui/panes/notes.c \
	ui/panes/panes.h \
	ui/panes/question.c \
	ui/panes/source.c \
	ui/panes/suspects.c \
	ui/panes/suspects.h \
	ui/panes/suspects_explain.c \
	ui/panes/suspects_formulas.c \
	ui/panes/suspects_stacks.c \
	ui/panes/suspects_subject.c \
	ui/panes/suspects_tests.c \
	ui/panes/text.c \
	ui/panes/trace.c \
	ui/prompt.c \
	ui/prompt.h \
	ui/resume.c \
	ui/resume.h \
	ui/row.c \
	ui/row.h \
	ui/screen.c \
	ui/screen.h \
	ui/search.c \
	ui/search.h \
	ui/tasks.c \
	ui/tasks.h \
	ui/theme.c \
	ui/theme.h \
	ui/viewport.c \
	ui/viewport.h \
	ui/workbench.c \
	ui/workbench.h

# What runs inside the user's tests. It is built in probes/, where the program also looks.
EXTRA_DIST = LICENSE bootstrap $(script_tests) $(script_support)
CLEANFILES = culprit-data
include src/probes/java/rules.am
include src/probes/native/rules.am
include src/probes/python/rules.am

nobase_dist_pkgdata_DATA = \
	sample-data/README.md \
	sample-data/history/fix/0001-Accept-an-option-that-fills-the-option-area.patch \
	sample-data/history/main/0001-Parse-frame-headers.patch \
	sample-data/history/main/0002-Verify-a-checksum-on-every-frame.patch \
	sample-data/history/main/0003-Add-a-ring-buffer-for-received-bytes.patch \
	sample-data/history/main/0004-Parse-variable-length-options.patch \
	sample-data/history/main/0005-Reassemble-frames-from-a-byte-stream.patch \
	sample-data/history/main/0006-Count-the-checksum-in-the-frame-length-check.patch \
	sample-data/history/main/0007-Resynchronise-after-line-noise.patch \
	sample-data/history/main/0008-Look-up-options-by-type.patch \
	sample-data/history/main/0009-Count-frames-lost-between-sequence-numbers.patch \
	sample-data/history/main/0010-Support-options-longer-than-255-bytes.patch \
	sample-data/history/main/0011-Indent-the-sources-with-spaces.patch \
	sample-data/history/main/0012-Move-option-parsing-to-its-own-file.patch \
	sample-data/history/main/0013-Sum-the-checksum-a-word-at-a-time.patch \
	sample-data/history/main/0014-Describe-the-log-format.patch \
	sample-data/logs/nightly-41.log \
	sample-data/logs/nightly-42.log \
	sample-data/logs/nightly-43.log \
	sample-data/tests.stacks \
	themes/default.theme

dist_doc_DATA = \
	README.md \
	doc/batches.md \
	doc/code.md \
	doc/commands.md \
	doc/figures.md \
	doc/fixes.md \
	doc/formats.md \
	doc/history.md \
	doc/limits.md \
	doc/logs.md \
	doc/measuring-suspects.md \
	doc/recording-java.md \
	doc/recording-python.md \
	doc/recording.md \
	doc/sessions.md \
	doc/suspects.md \
	doc/workbench.md

# Through this link, a program that is not installed finds its themes and sample data.
all-local:
	$(AM_V_at)test -L culprit-data || $(LN_S) $(srcdir) culprit-data

# Every test speaks TAP, so that automake counts cases and not programs.
TESTS = tests/unit/unit $(script_tests)
TEST_EXTENSIONS = .py
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = $(PYTHON) -B $(srcdir)/tests/support/tap.py
AM_TESTS_ENVIRONMENT = CULPRIT='$(abs_builddir)/culprit'; export CULPRIT;

if HAVE_CHECK
check_PROGRAMS = tests/unit/unit
else
tests/unit/unit:
	@echo 'The tests need the Check library. Install it, and run configure again.' >&2; exit 1
endif

tests_unit_unit_CFLAGS = -std=c11 -Wall -Wextra -Wno-missing-field-initializers $(CHECK_CFLAGS)
tests_unit_unit_LDADD = libculprit.a $(DEPS_LIBS) $(CHECK_LIBS)
tests_unit_unit_SOURCES = \
	tests/unit/base/chat.c \
	tests/unit/base/db.c \
	tests/unit/base/decode.c \
	tests/unit/base/http.c \
	tests/unit/base/idmap.c \
	tests/unit/base/job.c \
	tests/unit/base/json.c \
	tests/unit/base/names.c \
	tests/unit/base/parallel.c \
	tests/unit/base/pattern.c \
	tests/unit/base/reader.c \
	tests/unit/base/secrets.c \
	tests/unit/base/text.c \
	tests/unit/base/unpack.c \
	tests/unit/base/xml.c \
	tests/unit/crash/place.c \
	tests/unit/crash/scanner.c \
	tests/unit/crash/shapes.c \
	tests/unit/logs/clean.c \
	tests/unit/logs/drain.c \
	tests/unit/logs/segments.c \
	tests/unit/logs/voting_experts.c \
	tests/unit/main.c \
	tests/unit/record/cxx_name.c \
	tests/unit/record/project.c \
	tests/unit/report/render_csv.c \
	tests/unit/report/render_markdown.c \
	tests/unit/report/render_text.c \
	tests/unit/source/definition.c \
	tests/unit/source/lexer.c \
	tests/unit/source/outline.c \
	tests/unit/source/source.c \
	tests/unit/source/test_path.c \
	tests/unit/spectrum/call_tree.c \
	tests/unit/spectrum/formula.c \
	tests/unit/spectrum/stacks_file.c \
	tests/unit/spectrum/suspects.c \
	tests/unit/spectrum/terms.c \
	tests/unit/spectrum/verdicts.c \
	tests/unit/spectrum/wilcoxon.c \
	tests/unit/szz/assist_prompt.c \
	tests/unit/szz/assist_reply.c \
	tests/unit/szz/hashes.h \
	tests/unit/szz/likeness.c \
	tests/unit/szz/sentences.c \
	tests/unit/szz/trailers.c \
	tests/unit/ui/action.c \
	tests/unit/ui/prompt.c \
	tests/unit/ui/row.c \
	tests/unit/ui/theme.c \
	tests/unit/unit.h

script_tests = \
	tests/cli/test_batches.py \
	tests/cli/test_blame.py \
	tests/cli/test_checkouts.py \
	tests/cli/test_demo.py \
	tests/cli/test_eval_suspects.py \
	tests/cli/test_fit_suspects.py \
	tests/cli/test_fixes.py \
	tests/cli/test_index.py \
	tests/cli/test_log.py \
	tests/cli/test_log_causes.py \
	tests/cli/test_log_shapes.py \
	tests/cli/test_random_histories.py \
	tests/cli/test_run_command.py \
	tests/cli/test_run_frameworks.py \
	tests/cli/test_run_java.py \
	tests/cli/test_run_kept.py \
	tests/cli/test_run_native.py \
	tests/cli/test_run_python.py \
	tests/cli/test_run_runners.py \
	tests/cli/test_run_scratch.py \
	tests/cli/test_session.py \
	tests/cli/test_session_versions.py \
	tests/cli/test_spectra.py \
	tests/cli/test_suspects.py \
	tests/cli/test_trace.py \
	tests/cli/test_usage.py \
	tests/cli/test_variants.py \
	tests/screen/test_log_viewer.py \
	tests/screen/test_panes.py \
	tests/screen/test_recordings.py \
	tests/screen/test_suspects.py \
	tests/screen/test_workbench.py \
	tests/test_layers.py

script_support = \
	src/tools/fit_suspects.py \
	tests/bench/history.py \
	tests/bench/logs.py \
	tests/bench/measure.py \
	tests/bench/recording.py \
	tests/support/case.py \
	tests/support/generate.py \
	tests/support/java_project.py \
	tests/support/native.py \
	tests/support/repo.py \
	tests/support/samples.py \
	tests/support/savings.py \
	tests/support/server.py \
	tests/support/tap.py \
	tests/support/terminal.py

# Speed and memory, as ratios to peers. BENCH_REPOS adds repositories, each as DIR or DIR:FILE.
RUN_BENCH = CULPRIT='$(abs_builddir)/culprit' PYTHONPATH='$(srcdir)/tests' $(PYTHON) -B -m

.PHONY: bench bench-history bench-logs bench-recording
bench: bench-history bench-logs bench-recording

bench-recording: all
	$(AM_V_at)$(RUN_BENCH) bench.recording

bench-logs: all
	$(AM_V_at)$(RUN_BENCH) bench.logs $(BENCH_MEGABYTES)

bench-history: all
	$(AM_V_at)$(RUN_BENCH) bench.history $(BENCH_REPOS)

# For .ci/lint, which runs from the top of the sources.
.PHONY: print-lint-flags
print-lint-flags:
	@echo -std=c11 -D_GNU_SOURCE '-DPKGDATADIR=""' '-DPKGLIBDIR=""' '-DPACKAGE_STRING=""' -Isrc -I. \
		$(DEPS_CFLAGS) $(CHECK_CFLAGS)
