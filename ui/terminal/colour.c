#include "ui/terminal/colour.h"

#include "app/config_file.h"

/* After eight colours and their bright forms come a cube of 6 x 6 x 6, and 24 greys. */
#define FIRST_BRIGHT 8
#define FIRST_OF_CUBE 16
#define FIRST_GREY 232
#define LAST_NUMBER 255

/* Channels that are closer together than this make a grey. */
#define GREY_SPREAD 40

typedef struct {
    int red, green, blue;
} Rgb;

static const char *const names[] = { "default", "black",   "red",  "green", "yellow",
                                     "blue",    "magenta", "cyan", "white", NULL };

/* The first sixteen differ from terminal to terminal, so @number must be past them. */
static Rgb rgb_of(int number)
{
    static const int levels[] = { 0, 95, 135, 175, 215, 255 };
    int grey = 8 + 10 * (number - FIRST_GREY), cell = number - FIRST_OF_CUBE;
    return number >= FIRST_GREY
               ? (Rgb){ grey, grey, grey }
               : (Rgb){ levels[cell / 36], levels[cell / 6 % 6], levels[cell % 6] };
}

static int distance(Rgb a, Rgb b)
{
    int red = a.red - b.red, green = a.green - b.green, blue = a.blue - b.blue;
    return red * red + green * green + blue * blue;
}

static int nearest_number(int packed)
{
    Rgb wanted = { packed >> 16, packed >> 8 & 0xff, packed & 0xff };
    int best = FIRST_OF_CUBE;
    for (int number = FIRST_OF_CUBE; number <= LAST_NUMBER; number++)
        if (distance(rgb_of(number), wanted) < distance(rgb_of(best), wanted))
            best = number;
    return best;
}

/* -1 if @digits are not a number up to @most. */
static int parse_number(Slice digits, unsigned base, unsigned most)
{
    g_autofree char *text = slice_dup(digits);
    guint64 number;
    return g_ascii_string_to_unsigned(text, base, 0, most, &number, NULL) ? (int)number : -1;
}

bool colour_parse(Slice word, int *colour)
{
    Slice base = word;
    bool is_bright = slice_is_nocase(slice_cut(&base, '-'), "bright");
    int named = config_find_word(names, is_bright ? base : word);
    int number = parse_number(word, 10, LAST_NUMBER);
    int packed = slice_starts(word, "#") && word.len == strlen("#rrggbb")
                     ? parse_number(slice_skip(word, 1), 16, 0xffffff)
                     : -1;

    if (named > 0 || (named == 0 && !is_bright))
        *colour = named + (is_bright ? FIRST_BRIGHT : 0);
    else if (number >= 0)
        *colour = 1 + number;
    else if (packed >= 0)
        *colour = 1 + nearest_number(packed);
    else
        return false;
    return true;
}

/* By hue, since by distance every pastel would be white and every deep colour black. */
int colour_among_eight(int colour)
{
    int number = colour - 1;
    if (number < FIRST_OF_CUBE)
        return number < FIRST_BRIGHT ? colour : colour - FIRST_BRIGHT;

    Rgb rgb = rgb_of(number);
    int most = MAX(rgb.red, MAX(rgb.green, rgb.blue));
    int least = MIN(rgb.red, MIN(rgb.green, rgb.blue));
    int middle = (most + least) / 2;
    if (most - least < GREY_SPREAD)
        return middle < 128 ? COLOUR_BLACK_OF_8 : COLOUR_WHITE_OF_8;
    return 1 + (rgb.red >= middle) + 2 * (rgb.green >= middle) + 4 * (rgb.blue >= middle);
}
