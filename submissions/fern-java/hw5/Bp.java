import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.PrimitiveIterator;
import java.util.StringJoiner;

/** Backpropagation simulator. A unit's bias is the last weight in its row, fed by a constant 1. */
public class Bp {
    private final int[] sizes;
    private final double[][][] weights = new double[2][][];
    private final double[][][] changes = new double[2][][];

    Bp(int... sizes) {
        this.sizes = sizes;
        for (int layer = 0; layer < 2; layer++) {
            weights[layer] = new double[sizes[layer + 1]][sizes[layer] + 1];
            changes[layer] = new double[sizes[layer + 1]][sizes[layer] + 1];
            for (double[] row : weights[layer]) {
                Arrays.setAll(row, j -> Math.random() - 0.5);
            }
        }
    }

    /** Trains on one pattern (inputs, then targets) and returns its squared error. */
    double train(double[] pattern, double eta, double alpha) {
        double[][] act = new double[3][];
        double[][] error = new double[3][];
        for (int layer = 0; layer < 3; layer++) {
            act[layer] = new double[sizes[layer] + 1];
            act[layer][sizes[layer]] = 1;
            error[layer] = new double[sizes[layer] + 1];
        }
        System.arraycopy(pattern, 0, act[0], 0, sizes[0]);
        for (int layer = 0; layer < 2; layer++) {
            for (int i = 0; i < sizes[layer + 1]; i++) {
                double net = 0;
                for (int j = 0; j <= sizes[layer]; j++) {
                    net += weights[layer][i][j] * act[layer][j];
                }
                act[layer + 1][i] = 1 / (1 + Math.exp(-net));
            }
        }

        double squared = 0;
        for (int i = 0; i < sizes[2]; i++) {
            error[2][i] = pattern[sizes[0] + i] - act[2][i];
            squared += error[2][i] * error[2][i];
        }
        for (int layer = 1; layer >= 0; layer--) {
            for (int i = 0; i < sizes[layer + 1]; i++) {
                double a = act[layer + 1][i];
                double delta = error[layer + 1][i] * a * (1 - a);
                double[] row = weights[layer][i];
                double[] change = changes[layer][i];
                for (int j = 0; j < row.length; j++) {
                    // Pass the error down before this weight moves.
                    error[layer][j] += row[j] * delta;
                    change[j] = eta * delta * act[layer][j] + alpha * change[j];
                    row[j] += change[j];
                }
            }
        }
        return squared;
    }

    private List<double[]> allRows() {
        List<double[]> rows = new ArrayList<>(Arrays.asList(weights[0]));
        rows.addAll(Arrays.asList(weights[1]));
        return rows;
    }

    private static PrimitiveIterator.OfDouble numbersIn(String file) throws IOException {
        String text = new String(Files.readAllBytes(Paths.get(file)));
        return Arrays.stream(text.trim().split("\\s+")).mapToDouble(Double::parseDouble).iterator();
    }

    void load(String file) throws IOException {
        PrimitiveIterator.OfDouble in = numbersIn(file);
        for (int size : sizes) {
            if (in.nextDouble() != size) {
                System.err.println(file + " is not a " + Arrays.toString(sizes) + " network");
                System.exit(1);
            }
        }
        for (double[] row : allRows()) {
            row[row.length - 1] = in.nextDouble();
        }
        for (double[] row : allRows()) {
            for (int j = 0; j < row.length - 1; j++) {
                row[j] = in.nextDouble();
            }
        }
    }

    private static String format(double x) {
        return String.format(Locale.US, "%g", x);
    }

    void save(String file) throws IOException {
        StringJoiner biases = new StringJoiner(" ");
        List<StringJoiner> lines = new ArrayList<>();
        for (double[] row : allRows()) {
            biases.add(format(row[row.length - 1]));
            StringJoiner line = new StringJoiner(" ");
            Arrays.stream(row, 0, row.length - 1).forEach(w -> line.add(format(w)));
            lines.add(line);
        }
        try (PrintWriter out = new PrintWriter(file)) {
            out.println(sizes[0] + " " + sizes[1] + " " + sizes[2]);
            out.println(biases);
            lines.forEach(out::println);
        }
    }

    private static String option(String[] args, String flag, String fallback) {
        int at = Arrays.asList(args).indexOf(flag);
        return at < 0 ? fallback : args[at + 1];
    }

    public static void main(String[] args) throws IOException {
        String patternFile = option(args, "-p", null);
        int hidden = Integer.parseInt(option(args, "-H", "0"));
        int epochs = Integer.parseInt(option(args, "-e", "-1"));
        double eta = Double.parseDouble(option(args, "-l", "0.1"));
        double alpha = Double.parseDouble(option(args, "-m", "0.9"));
        String startFile = option(args, "-i", null);
        String endFile = option(args, "-o", null);
        if (patternFile == null || hidden < 1) {
            System.err.println("Please give -p PATTERNS and -H HIDDEN");
            System.exit(1);
        }

        PrimitiveIterator.OfDouble in = numbersIn(patternFile);
        int count = (int) in.nextDouble();
        int inputs = (int) in.nextDouble();
        int outputs = (int) in.nextDouble();
        List<double[]> patterns = new ArrayList<>();
        while (patterns.size() < count) {
            double[] pattern = new double[inputs + outputs];
            Arrays.setAll(pattern, j -> in.nextDouble());
            patterns.add(pattern);
        }
        double denominator = 0;
        for (int i = inputs; i < inputs + outputs; i++) {
            final int column = i;
            double mean = patterns.stream().mapToDouble(p -> p[column]).sum() / count;
            denominator += patterns.stream().mapToDouble(p -> Math.pow(p[column] - mean, 2)).sum();
        }

        Bp network = new Bp(inputs, hidden, outputs);
        if (startFile != null) {
            network.load(startFile);
        }
        for (int epoch = 1; epoch <= (epochs < 0 ? 20000 : epochs); epoch++) {
            Collections.shuffle(patterns);
            double total = 0;
            for (double[] pattern : patterns) {
                total += network.train(pattern, eta, alpha);
            }
            System.out.println("epoch " + epoch + " : RMSE = " + format(total / denominator));
            if (epochs < 0 && total / denominator < 0.0012) {
                break;
            }
        }
        if (endFile != null) {
            network.save(endFile);
        }
    }
}
