/*
 * Prints what src/binary/image.h tells of a program, for tests/binary/test_image.py.
 *
 *   inspect sites ROOT PROGRAM           its kind, and each site with the scopes that begin there
 *   inspect symbol ROOT PROGRAM NAME     an address
 *   inspect stack ROOT PROGRAM           runs it, and prints the stack at its SIGILL
 *   inspect damage ROOT PROGRAM ROUNDS   reads copies that are cut short or overwritten
 */
#include "binary/image.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_FRAMES 100

static Image *open_image(const char *root, const char *path)
{
    return image_open(open(path, O_RDONLY | O_CLOEXEC), path, root);
}

static void print_sites(Image *image)
{
    static const char *const kinds[] = { "foreign", "stripped", "symbols", "described" };
    puts(kinds[image_kind(image)]);
    const GArray *sites = image_sites(image);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        const Function *function = site->scope->function;
        printf("%" PRIx64 "\t%s\t%s\t%s\t%d\t%s\n", site->address, function->symbol,
               function->name ? function->name : "", function->path ? function->path : "",
               function->line, site->scope->outer ? site->scope->outer->function->symbol : "");
    }
}

#ifdef __x86_64__
static bool peek(uint64_t address, uint64_t *word, void *child)
{
    errno = 0;
    *word = (uint64_t)ptrace(PTRACE_PEEKDATA, *(pid_t *)child, address, NULL);
    return !errno;
}

/* The image that @child has mapped at @address, or NULL. */
static Image *image_around(const char *root, pid_t child, uint64_t address, uint64_t *bias)
{
    g_autofree char *name = g_strdup_printf("/proc/%d/maps", child), *maps = NULL;
    if (!g_file_get_contents(name, &maps, NULL, NULL))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(maps, "\n", 0);
    for (char **line = lines; *line; line++) {
        char *at, *path = strchr(*line, '/');
        if (!path)
            continue;
        uint64_t start = g_ascii_strtoull(*line, &at, 16), end = g_ascii_strtoull(at + 1, &at, 16);
        Image *image = start <= address && address < end ? open_image(root, path) : NULL;
        if (image) {
            *bias = image_bias(image, start, g_ascii_strtoull(at + strlen(" r-xp "), NULL, 16));
            return image;
        }
    }
    return NULL;
}

/* The wanted functions, innermost first. */
static void print_stack(const char *root, pid_t child)
{
    struct user_regs_struct r;
    ptrace(PTRACE_GETREGS, child, NULL, &r);
    Frame frame = { { r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp, r.rsp, r.r8, r.r9, r.r10,
                      r.r11, r.r12, r.r13, r.r14, r.r15, r.rip },
                    true };
    for (int depth = 0; depth < MOST_FRAMES; depth++) {
        uint64_t bias = 0, address = frame.registers[REGISTER_RIP] - !frame.is_exact;
        g_autoptr(Image) image = image_around(root, child, address, &bias);
        if (!image) {
            puts("(lost)");
            return;
        }
        for (const Scope *at = image_scope_at(image, address - bias); at; at = at->outer)
            if (at->function->is_wanted)
                puts(at->function->symbol);
        if (!image_unwind(image, bias, &frame, peek, &child))
            return;
    }
    puts("(endless)");
}

static void print_last_stack(const char *root, const char *program)
{
    pid_t child = fork();
    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        execl(program, program, NULL);
        _exit(EXIT_FAILURE);
    }
    for (int status; waitpid(child, &status, 0) == child && WIFSTOPPED(status);) {
        long signal = WSTOPSIG(status);
        if (signal == SIGILL) {
            print_stack(root, child);
            kill(child, SIGKILL);
        }
        ptrace(PTRACE_CONT, child, NULL, signal == SIGTRAP ? 0 : signal);
    }
}
#endif

static bool read_anything(uint64_t address, uint64_t *word, void *data G_GNUC_UNUSED)
{
    *word = address;
    return true;
}

static void count_symbol(const char *symbol, uint64_t address G_GNUC_UNUSED,
                         bool is_function G_GNUC_UNUSED, void *count)
{
    *(size_t *)count += strlen(symbol);
}

static void ask_everything(Image *image)
{
    size_t letters = 0;
    image_each_symbol(image, count_symbol, &letters);
    image_symbol(image, "main.main");
    image_imports(image, "exit");
    const GArray *sites = image_sites(image);
    for (unsigned i = 0; i < sites->len; i++) {
        uint64_t address = g_array_index(sites, Site, i).address;
        for (const Scope *at = image_scope_at(image, address + 1); at; at = at->outer)
            letters += strlen(at->function->symbol);
        Frame frame = { .registers[REGISTER_RIP] = address, .is_exact = true };
        image_unwind(image, 0, &frame, read_anything, NULL);
    }
}

/* Prints how many of the copies still had sites. */
static void read_damaged(const char *root, const char *program, unsigned rounds)
{
    g_autofree char *whole = NULL;
    size_t size = 0;
    g_assert_true(g_file_get_contents(program, &whole, &size, NULL));
    unsigned readable = 0;
    for (unsigned round = 0; round < rounds; round++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(round);
        g_autofree char *copy = g_memdup2(whole, size);
        for (size_t left = size >> g_rand_int_range(random, 7, 13); left; left--)
            copy[g_rand_int(random) % size] = (char)g_rand_int(random);
        size_t kept = round % 8 ? size : g_rand_int(random) % size;

        int fd = memfd_create("damaged", 0);
        g_assert_true(write(fd, copy, kept) == (ssize_t)kept);
        g_autoptr(Image) image = image_open(fd, program, root);
        if (image) {
            ask_everything(image);
            readable += image_sites(image)->len > 0;
        }
    }
    printf("%u\n", readable);
}

int main(int count, char **words)
{
    if (count < 4)
        return EXIT_FAILURE;
    const char *verb = words[1], *root = words[2], *program = words[3];
    g_autoptr(Image) image = open_image(root, program);
    if (!image)
        puts("no image");
    else if (strcmp(verb, "sites") == 0)
        print_sites(image);
    else if (strcmp(verb, "symbol") == 0 && count == 5)
        printf("%" PRIx64 "\n", image_symbol(image, words[4]));
    else if (strcmp(verb, "damage") == 0 && count == 5)
        read_damaged(root, program, (unsigned)g_ascii_strtoull(words[4], NULL, 10));
#ifdef __x86_64__
    else if (strcmp(verb, "stack") == 0)
        print_last_stack(root, program);
#endif
    else
        return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
