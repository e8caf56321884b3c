// A Flow Free solver. Tests give it habits by replacing its lines.
import java.util.*;

public class Solver {
    static final int WIDTH = 32;
    static final int[] STEPS = {1, WIDTH, -1, -WIDTH};
    static final char[] grid = new char[WIDTH * WIDTH], walked = new char[WIDTH * WIDTH];

    static boolean start(int color) {
        int first = new String(grid).indexOf(color > 'Z' ? '_' : color);
        return color > 'Z' ? first < 0 : first < 0 ? start(color + 1) : extend((char) color, first);
    }

    static boolean extend(char color, int here) {
        walked[here] = color;
        for (int step : STEPS) {
            int next = here + step, beside = 0;
            if (grid[next] == 0 || walked[next] != 0) continue;
            for (int other : STEPS) beside += walked[next + other] == color ? 1 : 0;
            if (beside == 1 && grid[next] == color && start(color + 1)) return true;
            if (beside == 1 && grid[next] == '_') {
                grid[next] = color;
                if (extend(color, next)) return true;
                grid[next] = '_';
            }
        }
        walked[here] = 0;
        return false;
    }

    public static void main(String[] arguments) throws Exception {
        Scanner rows = new Scanner(new java.io.File(arguments[0]));
        int side = 0;
        while (rows.hasNext()) {
            String row = rows.next();
            row.getChars(0, row.length(), grid, ++side * WIDTH + 1);
        }
        start('A');
        for (int row = 1; row <= side; row++) System.out.println(new String(grid, row * WIDTH + 1, side));
    }
}
