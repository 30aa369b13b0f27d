AM_CPPFLAGS = -D_GNU_SOURCE -DPKGDATADIR='"$(pkgdatadir)"' -DPKGLIBDIR='"$(pkglibdir)"' \
	-I$(srcdir)/src -I$(srcdir) $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers $(CLEANUP_CFLAGS) \
	$(WERROR_CFLAGS)
ARFLAGS = cr

bin_PROGRAMS = culprit
culprit_SOURCES = src/cli/main.c
culprit_LDADD = libculprit.a $(DEPS_LIBS)

# Everything but main(), so that the unit tests can link it.
noinst_LIBRARIES = libculprit.a
libculprit_a_SOURCES =
include src/app/rules.am
include src/app/commands/rules.am
include src/base/rules.am
include src/cli/rules.am
include src/crash/rules.am
include src/dumps/rules.am
include src/eval/rules.am
include src/git/rules.am
include src/github/rules.am
include src/investigation/rules.am
include src/logs/rules.am
include src/proof/rules.am
include src/record/rules.am
include src/report/rules.am
include src/session/rules.am
include src/similar/rules.am
include src/source/rules.am
include src/spectrum/rules.am
include src/szz/rules.am
include ui/rules.am
include ui/commands/rules.am
include ui/panes/rules.am
include ui/terminal/rules.am

EXTRA_DIST = bootstrap $(script_tests) $(script_support)
EXTRA_DIST += debian/changelog debian/control debian/copyright debian/culprit.lintian-overrides \
	debian/rules debian/source/format
CLEANFILES = culprit-data

# What runs inside the user's tests. It is built in probes/, where the program also looks.
uninstrumented = -fno-sanitize=all -fno-profile-arcs -fno-test-coverage
include src/probes/java/rules.am
include src/probes/native/rules.am
include src/probes/python/rules.am

include src/tools/reference/rules.am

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
	themes/dark.theme \
	themes/default.theme \
	themes/high-contrast.theme \
	themes/light.theme \
	themes/mono.theme

dist_doc_DATA = \
	README.md \
	doc/analyses.md \
	doc/assist.md \
	doc/batches.md \
	doc/bisect.md \
	doc/ci.md \
	doc/code.md \
	doc/commands.md \
	doc/corpus.md \
	doc/extending.md \
	doc/figures.md \
	doc/fixes.md \
	doc/formats.md \
	doc/github.md \
	doc/history.md \
	doc/installing.md \
	doc/keys.md \
	doc/limits.md \
	doc/logs.md \
	doc/measuring-similar.md \
	doc/measuring-suspects.md \
	doc/panes.md \
	doc/prompt.md \
	doc/ranker.md \
	doc/recording-java.md \
	doc/recording-python.md \
	doc/recording.md \
	doc/releasing.md \
	doc/screen.svg \
	doc/sessions.md \
	doc/settings.md \
	doc/similar.md \
	doc/suspect-commits.md \
	doc/suspects.md \
	doc/terminals.md \
	doc/testing.md \
	doc/themes.md \
	doc/tutorial.md \
	doc/uncommitted.md \
	doc/verdict.md \
	doc/workbench.md

licensedir = $(docdir)
dist_license_DATA = LICENSE

# This name makes it "git culprit".
install-exec-hook:
	cd "$(DESTDIR)$(bindir)" && rm -f git-culprit && $(LN_S) culprit git-culprit

# Once installed, the README is in the same folder as the pages that it links to.
install-data-hook:
	sed 's|](doc/|](|g' $(srcdir)/README.md >"$(DESTDIR)$(docdir)/README.md"

uninstall-hook:
	rm -f "$(DESTDIR)$(bindir)/git-culprit"
	for folder in "$(DESTDIR)$(pkgdatadir)" "$(DESTDIR)$(pkglibdir)" "$(DESTDIR)$(docdir)"; do \
		test ! -d "$$folder" || find "$$folder" -depth -type d -empty -delete || exit; \
	done

# Through this link, a program that is not installed finds its themes and sample data.
all-local:
	$(AM_V_at)test -L culprit-data || $(LN_S) $(srcdir) culprit-data

# Every test speaks TAP, so that automake counts cases and not programs.
TESTS = tests/unit/unit tests/fuzz/replay $(script_tests)
TEST_EXTENSIONS = .py
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = $(PYTHON) -B $(srcdir)/tests/support/tap.py
AM_TESTS_ENVIRONMENT = CULPRIT='$(abs_builddir)/culprit'; export CULPRIT;

check_PROGRAMS = tests/fuzz/replay
if HAVE_CHECK
check_PROGRAMS += tests/unit/unit
else
tests/unit/unit:
	@echo 'The tests need the Check library. Install it, and run configure again.' >&2; exit 1
endif

test_cflags = -std=c11 -Wall -Wextra -Wno-missing-field-initializers $(CLEANUP_CFLAGS)
tests_unit_unit_CFLAGS = $(test_cflags) $(CHECK_CFLAGS)
tests_unit_unit_LDADD = libculprit.a $(DEPS_LIBS) $(CHECK_LIBS)
include tests/unit/rules.am

# "make check" replays the seeds. "make fuzz" needs the build that "./bootstrap fuzz" makes.
fuzz_sources = \
	tests/fuzz/fuzz.c \
	tests/fuzz/fuzz.h \
	tests/fuzz/parts.h \
	tests/fuzz/ranking.h \
	tests/fuzz/targets/coverage.c \
	tests/fuzz/targets/crash.c \
	tests/fuzz/targets/dump.c \
	tests/fuzz/targets/fixes.c \
	tests/fuzz/targets/log.c \
	tests/fuzz/targets/manifest.c \
	tests/fuzz/targets/probe.c \
	tests/fuzz/targets/settings.c \
	tests/fuzz/targets/source.c \
	tests/fuzz/targets/stacks.c \
	tests/fuzz/targets/theme.c

EXTRA_PROGRAMS = tests/fuzz/engine
EXTRA_DIST += tests/fuzz/run.sh tests/fuzz/seeds
CLEANFILES += $(EXTRA_PROGRAMS)
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c $(fuzz_sources)
tests_fuzz_replay_CFLAGS = $(test_cflags)
tests_fuzz_replay_LDADD = $(culprit_LDADD)
tests_fuzz_engine_SOURCES = tests/fuzz/engine.c $(fuzz_sources)
tests_fuzz_engine_CFLAGS = $(test_cflags)
tests_fuzz_engine_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_engine_LDADD = $(culprit_LDADD)

FUZZ_SECONDS = 600
.PHONY: fuzz
fuzz: tests/fuzz/engine
	$(AM_V_at)$(srcdir)/tests/fuzz/run.sh tests/fuzz/engine $(FUZZ_SECONDS) $(FUZZ_TARGETS)

script_tests = \
	tests/cli/test_analyses.py \
	tests/cli/test_assist.py \
	tests/cli/test_batches.py \
	tests/cli/test_bisect.py \
	tests/cli/test_blame.py \
	tests/cli/test_bug_limits.py \
	tests/cli/test_candidate.py \
	tests/cli/test_checkouts.py \
	tests/cli/test_ci_recipes.py \
	tests/cli/test_commits.py \
	tests/cli/test_compatibility.py \
	tests/cli/test_corpus_dumps.py \
	tests/cli/test_corpus_history.py \
	tests/cli/test_demo.py \
	tests/cli/test_eval_similar.py \
	tests/cli/test_eval_suspects.py \
	tests/cli/test_faults_caches.py \
	tests/cli/test_faults_corpus.py \
	tests/cli/test_faults_home.py \
	tests/cli/test_faults_session.py \
	tests/cli/test_fit_suspects.py \
	tests/cli/test_fix_lists.py \
	tests/cli/test_fixes.py \
	tests/cli/test_github.py \
	tests/cli/test_hostile_text.py \
	tests/cli/test_index.py \
	tests/cli/test_log.py \
	tests/cli/test_log_causes.py \
	tests/cli/test_log_headers.py \
	tests/cli/test_log_limits.py \
	tests/cli/test_log_shapes.py \
	tests/cli/test_odd_repositories.py \
	tests/cli/test_origin.py \
	tests/cli/test_promises.py \
	tests/cli/test_random_histories.py \
	tests/cli/test_ranker.py \
	tests/cli/test_report.py \
	tests/cli/test_report_follow_ups.py \
	tests/cli/test_run_command.py \
	tests/cli/test_run_frameworks.py \
	tests/cli/test_run_java.py \
	tests/cli/test_run_kept.py \
	tests/cli/test_run_native.py \
	tests/cli/test_run_python.py \
	tests/cli/test_run_runners.py \
	tests/cli/test_run_scratch.py \
	tests/cli/test_session.py \
	tests/cli/test_session_foreign.py \
	tests/cli/test_similar.py \
	tests/cli/test_spectra.py \
	tests/cli/test_spectra_limits.py \
	tests/cli/test_stored_formats.py \
	tests/cli/test_suspects.py \
	tests/cli/test_trace.py \
	tests/cli/test_uncommitted.py \
	tests/cli/test_usage.py \
	tests/cli/test_variants.py \
	tests/packaging/test_completions.py \
	tests/packaging/test_examples.py \
	tests/packaging/test_install.py \
	tests/packaging/test_links.py \
	tests/packaging/test_reference.py \
	tests/screen/test_assist.py \
	tests/screen/test_code.py \
	tests/screen/test_coming_back.py \
	tests/screen/test_foreign_session.py \
	tests/screen/test_layout.py \
	tests/screen/test_log_viewer.py \
	tests/screen/test_outside.py \
	tests/screen/test_panes.py \
	tests/screen/test_pins.py \
	tests/screen/test_progress.py \
	tests/screen/test_prompt.py \
	tests/screen/test_random_keys.py \
	tests/screen/test_recordings.py \
	tests/screen/test_settings.py \
	tests/screen/test_similar.py \
	tests/screen/test_snapshots.py \
	tests/screen/test_suspects.py \
	tests/screen/test_terminals.py \
	tests/screen/test_trace.py \
	tests/screen/test_tutorial.py \
	tests/screen/test_verdict.py \
	tests/screen/test_work.py \
	tests/screen/test_workbench.py \
	tests/test_layers.py

script_support = \
	src/tools/fit_origins.py \
	src/tools/fit_suspects.py \
	src/tools/picture.py \
	src/tools/softmax.py \
	tests/bench/history.py \
	tests/bench/logs.py \
	tests/bench/measure.py \
	tests/bench/recording.py \
	tests/bench/screen.py \
	tests/bench/similar.py \
	tests/cli/interface.txt \
	tests/fixtures/corpus-1.sql \
	tests/fixtures/session-1.sql \
	tests/fixtures/session-2.sql \
	tests/fixtures/session-3.sql \
	tests/fixtures/session-4.sql \
	tests/fuzz/targets/log.dict \
	tests/fuzz/targets/probe.dict \
	tests/fuzz/targets/stacks.dict \
	tests/screen/expected/bug.132x40.txt \
	tests/screen/expected/bug.80x24.txt \
	tests/screen/expected/chain.132x40.txt \
	tests/screen/expected/chain.80x24.txt \
	tests/screen/expected/commits.132x40.txt \
	tests/screen/expected/commits.80x24.txt \
	tests/screen/expected/diff.132x40.txt \
	tests/screen/expected/diff.80x24.txt \
	tests/screen/expected/fixes.132x40.txt \
	tests/screen/expected/fixes.80x24.txt \
	tests/screen/expected/formulas.132x40.txt \
	tests/screen/expected/formulas.80x24.txt \
	tests/screen/expected/help.132x40.txt \
	tests/screen/expected/help.80x24.txt \
	tests/screen/expected/log-text.132x40.txt \
	tests/screen/expected/log-text.80x24.txt \
	tests/screen/expected/log.132x40.txt \
	tests/screen/expected/log.80x24.txt \
	tests/screen/expected/mentions.132x40.txt \
	tests/screen/expected/mentions.80x24.txt \
	tests/screen/expected/missing.132x40.txt \
	tests/screen/expected/missing.80x24.txt \
	tests/screen/expected/notes.132x40.txt \
	tests/screen/expected/notes.80x24.txt \
	tests/screen/expected/similar.132x40.txt \
	tests/screen/expected/similar.80x24.txt \
	tests/screen/expected/source.132x40.txt \
	tests/screen/expected/source.80x24.txt \
	tests/screen/expected/stacks.132x40.txt \
	tests/screen/expected/stacks.80x24.txt \
	tests/screen/expected/suspects.132x40.txt \
	tests/screen/expected/suspects.80x24.txt \
	tests/screen/expected/tests.132x40.txt \
	tests/screen/expected/tests.80x24.txt \
	tests/screen/expected/trace.132x40.txt \
	tests/screen/expected/trace.80x24.txt \
	tests/screen/expected/verdict.132x40.txt \
	tests/screen/expected/verdict.80x24.txt \
	tests/screen/expected/why.132x40.txt \
	tests/screen/expected/why.80x24.txt \
	tests/screen/expected/writers.132x40.txt \
	tests/screen/expected/writers.80x24.txt \
	tests/support/caps.py \
	tests/support/case.py \
	tests/support/corpus.py \
	tests/support/faults.py \
	tests/support/fixtures.py \
	tests/support/frames.py \
	tests/support/generate.py \
	tests/support/github.py \
	tests/support/installing.py \
	tests/support/java_project.py \
	tests/support/model.py \
	tests/support/native.py \
	tests/support/repo.py \
	tests/support/samples.py \
	tests/support/savings.py \
	tests/support/server.py \
	tests/support/stored.py \
	tests/support/tap.py \
	tests/support/terminal.py \
	tests/support/tour.py \
	tests/support/wire.py \
	tests/support/wired.py

include tests/rules.am

# Speed and memory, as ratios to peers. BENCH_REPOS adds repositories, each as DIR or DIR:FILE.
RUN_BENCH = CULPRIT='$(abs_builddir)/culprit' PYTHONPATH='$(srcdir)/tests' $(PYTHON) -B -m

.PHONY: bench bench-history bench-logs bench-recording bench-screen bench-similar
bench: bench-history bench-logs bench-recording bench-screen bench-similar

bench-screen: all
	$(AM_V_at)$(RUN_BENCH) bench.screen $(BENCH_REPOS)

bench-similar: all
	$(AM_V_at)$(RUN_BENCH) bench.similar $(BENCH_ISSUES)

bench-recording: all
	$(AM_V_at)$(RUN_BENCH) bench.recording

bench-logs: all
	$(AM_V_at)$(RUN_BENCH) bench.logs $(BENCH_MEGABYTES)

bench-history: all
	$(AM_V_at)$(RUN_BENCH) bench.history $(BENCH_REPOS)

# The README's picture, from the real screen.
.PHONY: picture
picture: all
	$(AM_V_GEN)$(PYTHON) $(srcdir)/src/tools/picture.py ./culprit $(srcdir)/doc/screen.svg 1

# For .ci/lint, which runs from the top of the sources.
.PHONY: print-lint-flags
print-lint-flags:
	@echo -std=c11 -D_GNU_SOURCE '-DPKGDATADIR=""' '-DPKGLIBDIR=""' '-DPACKAGE_STRING=""' \
		'-DPACKAGE_NAME=""' '-DPACKAGE_VERSION=""' -Isrc -I. \
		$(DEPS_CFLAGS) $(CHECK_CFLAGS)
