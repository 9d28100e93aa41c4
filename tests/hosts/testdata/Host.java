// The virtual machine handles faults of its own, on a thread that has been in the library.
public class Host {
	static native void compute();

	static int descend(int depth) {
		return descend(depth + 1) + 1;
	}

	public static void main(String[] args) {
		System.load(args[0]);
		compute();
		int faults = 0;
		for (int i = 0; i < 100; i++) {
			try {
				(i < 0 ? args : null)[0].length();
			} catch (NullPointerException e) {
				faults++;
			}
		}
		try {
			descend(0);
		} catch (StackOverflowError e) {
			faults++;
		}
		System.gc();
		compute();
		System.exit(faults == 101 ? 0 : 1);
	}
}
