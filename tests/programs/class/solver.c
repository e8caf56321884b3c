/* A Flow Free solver, in C and C++ alike. Tests give it habits by replacing its lines. */
#include <stdio.h>
#include <string.h>

enum { WIDTH = 32, CELLS = WIDTH * WIDTH };
static const int steps[] = {1, WIDTH, -1, -WIDTH};
static char grid[CELLS], walked[CELLS];

static int start(char color);

static int extend(char color, int here) {
    walked[here] = color;
    for (int way = 0; way < 4; way++) {
        int next = here + steps[way], beside = 0;
        if (!grid[next] || walked[next]) continue;
        for (int other = 0; other < 4; other++) beside += walked[next + steps[other]] == color;
        if (beside == 1 && grid[next] == color && start(color + 1)) return 1;
        if (beside == 1 && grid[next] == '_') {
            grid[next] = color;
            if (extend(color, next)) return 1;
            grid[next] = '_';
        }
    }
    return walked[here] = 0;
}

static int start(char color) {
    if (color > 'Z') return !memchr(grid, '_', CELLS);
    char *first = (char *)memchr(grid, color, CELLS);
    return first ? extend(color, first - grid) : start(color + 1);
}

int main(int count, char **arguments) {
    FILE *file = fopen(arguments[1], "r");
    int side = 0;
    while (fscanf(file, "%30s", grid + (side + 1) * WIDTH + 1) == 1) side++;
    start('A');
    for (int row = 1; row <= side; row++) puts(grid + row * WIDTH + 1);
    return 0;
}
