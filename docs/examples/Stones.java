// Searches the states that three piles can reach.
//
//     javac Stones.java
//     bench check --problem stones --cmd 'java Stones'
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Scanner;

public class Stones {
    static boolean canBeEqual(int[] start) {
        int sum = start[0] + start[1] + start[2];
        boolean[][] seen = new boolean[sum + 1][sum + 1];
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        queue.add(start);
        while (!queue.isEmpty()) {
            int[] piles = queue.poll();
            Arrays.sort(piles);
            int x = piles[0], y = piles[1], z = piles[2];
            if (x == z) {
                return true;
            }
            if (!seen[x][z]) {
                seen[x][z] = true;
                if (x < y) {
                    queue.add(new int[] {2 * x, y - x, z});
                }
                if (y < z) {
                    queue.add(new int[] {x, 2 * y, z - y});
                }
                queue.add(new int[] {2 * x, y, z - x});
            }
        }
        return false;
    }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        int[] piles = {input.nextInt(), input.nextInt(), input.nextInt()};
        System.out.println(canBeEqual(piles) ? 1 : 0);
    }
}
