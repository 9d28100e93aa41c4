package openclc_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/compiler/openclc"
)

var wholeCorpus = flag.Bool("corpus", false, "compare with clang over every kernel file, not a sample")

// hashcatOptions are those that hashcat builds its kernels with.
var hashcatOptions = strings.Fields(`-w -DKERNEL_STATIC -I` + hashcatDir + ` -DINCLUDE_PATH=` + hashcatDir + `
	-DXM2S(x)=#x -DM2S(x)=XM2S(x)
	-DLOCAL_MEM_TYPE=1 -DVENDOR_ID=2147483648 -DCUDA_ARCH=0 -DVECT_SIZE=4 -DDEVICE_TYPE=4 -DFIXED_LOCAL_SIZE=8
	-DDGST_R0=0 -DDGST_R1=1 -DDGST_R2=2 -DDGST_R3=3 -DDGST_ELEM=4 -DKERN_TYPE=0 -DATTACK_EXEC=11 -DATTACK_KERN=0 -DATTACK_MODE=0
	-DSCRYPT_N=1024 -DSCRYPT_R=1 -DSCRYPT_P=1 -DSCRYPT_TMTO=1 -DSCRYPT_TMP_ELEM=8 -DDESCRYPT_SALT=1`)

const hashcatDir = "/usr/share/hashcat/OpenCL"

var corpora = []struct {
	name, pattern string
	// sample is the number of files that the ordinary tests try.
	sample  int
	options func(path, source string) []string
}{
	{"piglit", "/usr/lib/*/piglit", 12, piglitOptions},
	{"darktable", "/usr/share/darktable/kernels", 4, func(path, _ string) []string { return []string{"-I" + filepath.Dir(path)} }},
	{"hashcat", hashcatDir, 2, hashcatOptionsFor},
}

func hashcatOptionsFor(path, _ string) []string {
	if strings.Contains(path, "_a3") {
		return hashcatOptions
	}
	return append(hashcatOptions[:len(hashcatOptions):len(hashcatOptions)], "-DVECT_SIZE=1")
}

var piglitBuildOptions = regexp.MustCompile(`(?m)^build_options:([^#\n]*)`)

func piglitOptions(path, source string) []string {
	options := []string{"-I" + filepath.Dir(path)}
	if m := piglitBuildOptions.FindStringSubmatch(source); m != nil {
		for _, option := range strings.Fields(strings.NewReplacer("-D ", "-D", "-I ", "-I").Replace(m[1])) {
			if strings.HasPrefix(option, "-D") || option == "-Werror" || regexp.MustCompile(`^-cl-std=CL[123]\.[012]$`).MatchString(option) {
				options = append(options, option)
			}
		}
	}
	return options
}

func kernelFiles(t testing.TB, pattern string) []string {
	roots, err := filepath.Glob(pattern)
	require.NoError(t, err)
	if len(roots) == 0 {
		t.Skip(pattern, "is not installed")
	}
	var paths []string
	require.NoError(t, filepath.WalkDir(roots[0], func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".cl") {
			paths = append(paths, path)
		}
		return err
	}))
	require.NotEmpty(t, paths)
	return paths
}

// TestCorpus checks that real kernel files are accepted and refused as clang
// does, and that those accepted give well-formed IR.
func TestCorpus(t *testing.T) {
	for _, corpus := range corpora {
		t.Run(corpus.name, func(t *testing.T) {
			paths := kernelFiles(t, corpus.pattern)
			step := max(len(paths)/corpus.sample, 1)
			if *wholeCorpus {
				step = 1
			}
			for i := step / 2; i < len(paths); i += step {
				t.Run(filepath.Base(paths[i]), func(t *testing.T) {
					content, err := os.ReadFile(paths[i])
					require.NoError(t, err)
					agreeWithClang(t, string(content), corpus.options(paths[i], string(content)))
				})
			}
		})
	}
}

func agreeWithClang(t *testing.T, source string, options []string) {
	m, log, err := openclc.Compile("input.cl", source, configure(options...))
	if err == nil {
		bodies(t, m)
	}
	clangLog, accepted := clang(t, source, options...)
	require.Equal(t, accepted, err == nil, "ours:\n%s\nclang's:\n%s", log, clangLog)
}
