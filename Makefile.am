defines = -D_GNU_SOURCE -DPKGDATADIR='"$(pkgdatadir)"' -DPKGLIBDIR='"$(pkglibdir)"'
AM_CPPFLAGS = $(defines) -I$(srcdir)/src -I$(srcdir) $(DEPS_CFLAGS)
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
include src/binary/rules.am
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
include src/runners/rules.am
include src/session/rules.am
include src/similar/rules.am
include src/source/rules.am
include src/spectrum/rules.am
include src/szz/rules.am
include src/workspace/rules.am
include ui/rules.am
include ui/commands/rules.am
include ui/core/rules.am
include ui/panes/rules.am
include ui/terminal/rules.am

EXTRA_DIST = .editorconfig CONTRIBUTING.md SECURITY.md bootstrap
EXTRA_DIST += \
	src/tools/boosting.py \
	src/tools/compile_commands.py \
	src/tools/fit_changes.py \
	src/tools/fit_logs.py \
	src/tools/fit_origins.py \
	src/tools/fit_suspects.py \
	src/tools/mutations.py \
	src/tools/picture.py \
	src/tools/score_accidents.py \
	src/tools/seed_accidents.py \
	src/tools/softmax.py \
	src/tools/trait_fit.py \
	src/tools/young_origins.py
EXTRA_DIST += debian/changelog debian/control debian/copyright debian/culprit.lintian-overrides \
	debian/rules debian/source/format
CLEANFILES = compile_commands.json culprit-data

# What runs inside the user's tests. It is built in probes/, where the program also looks.
uninstrumented = -fno-sanitize=all -fno-profile-arcs -fno-test-coverage
include src/probes/java/rules.am
include src/probes/native/rules.am
include src/probes/node/rules.am
include src/probes/python/rules.am

include src/tracer/rules.am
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
	NEWS \
	README.md \
	doc/analyses.md \
	doc/assist.md \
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
	doc/log-formats.md \
	doc/logs.md \
	doc/measuring-similar.md \
	doc/measuring-suspects.md \
	doc/panes.md \
	doc/ranker.md \
	doc/recording-c.md \
	doc/recording-go-rust.md \
	doc/recording-java.md \
	doc/recording-node.md \
	doc/recording-python.md \
	doc/recording.md \
	doc/runners.md \
	doc/screen.svg \
	doc/secrets.md \
	doc/sessions.md \
	doc/settings.md \
	doc/similar.md \
	doc/suspect-commits.md \
	doc/suspects.md \
	doc/testing.md \
	doc/tutorial.md \
	doc/why.md \
	doc/verdict.md \
	doc/workbench.md \
	doc/workspace.md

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

include tests/rules.am

# The README's picture, from the real screen.
.PHONY: picture
picture: all
	$(AM_V_GEN)$(PYTHON) $(srcdir)/src/tools/picture.py ./culprit $(srcdir)/doc/screen.svg j j

# For editors and .ci/lint. Its paths start at the top of the sources.
.PHONY: compile_commands.json
compile_commands.json:
	$(AM_V_GEN)$(PYTHON) $(srcdir)/src/tools/compile_commands.py $(srcdir) -std=c11 $(DEFS) \
		$(defines) -Isrc -I. $(DEPS_CFLAGS) $(CHECK_CFLAGS) >$@
