package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func darktable(packages string) ([]program, error) {
	folder := filepath.Join(packages, "usr/share/darktable/kernels")
	return readPrograms(os.DirFS(folder), ".", program{options: "-w -DUNKNOWN=1", include: folder, local: [3]uint64{16, 8, 1}})
}

// hashcatModes has, for common hashes, the file of an attack and the kernels in which it spends its time.
var hashcatModes = []struct {
	file    string
	kernels []string
	options string
}{
	{"m00000_a0-pure", []string{"m00000_mxx"}, ""},                    // MD5, with rules
	{"m00000_a3-optimized", []string{"m00000_m04", "m00000_s04"}, ""}, // MD5
	{"m00100_a3-optimized", []string{"m00100_s04"}, ""},               // SHA-1
	{"m01000_a3-optimized", []string{"m01000_s04"}, ""},               // NTLM
	{"m01400_a3-optimized", []string{"m01400_s04"}, ""},               // SHA-256
	{"m01700_a3-optimized", []string{"m01700_s04"}, ""},               // SHA-512
	{"m01800-pure", []string{"m01800_loop"}, ""},                      // sha512crypt
	{"m03200-pure", []string{"m03200_loop"}, "-DFIXED_LOCAL_SIZE=4"},  // bcrypt
	{"m22000-pure", []string{"m22000_loop"}, ""},                      // WPA
}

// hashcatOptions are the macros that hashcat gives a GPU of an unknown vendor, for a hash of four words.
const hashcatOptions = "-DKERNEL_STATIC -DINCLUDE_PATH=. -DXM2S(x)=#x -DM2S(x)=XM2S(x) -DLOCAL_MEM_TYPE=1 -DVENDOR_ID=2147483648 " +
	"-DDEVICE_TYPE=4 -DVECT_SIZE=1 -DDGST_R0=0 -DDGST_R1=3 -DDGST_R2=2 -DDGST_R3=1 -DDGST_ELEM=4 -DATTACK_EXEC=11 -DATTACK_MODE=3 -w "

func hashcat(packages string) (programs []program, err error) {
	folder := filepath.Join(packages, "usr/share/hashcat/OpenCL")
	for _, mode := range hashcatModes {
		text, err := os.ReadFile(filepath.Join(folder, mode.file+".cl"))
		if err != nil {
			return nil, err
		}
		programs = append(programs, program{
			name: mode.file, text: string(text), options: hashcatOptions + mode.options, include: folder, kernels: mode.kernels,
		})
	}
	return programs, nil
}

const (
	gemmTiles = "-DMWG=64 -DNWG=64 -DKWG=16 -DKWI=2 -DMDIMC=16 -DNDIMC=8 -DMDIMA=16 -DNDIMB=8 -DVWM=4 -DVWN=4 -DSA=1 -DSB=1"
	gemmParts = "InitAccRegisters() XgemmBody("
)

// clblastRoutines has, for each routine, its options and a word from each part of its source.
var clblastRoutines = []struct{ name, options, parts string }{
	{"saxpy", "-DVW=4", "XaxpyFastest("},
	{"sdot", "", "XdotEpilogue("},
	{"snrm2", "", "Xnrm2Epilogue("},
	{"samax", "", "XamaxEpilogue("},
	{"sgemv", "-DWPT3=8 -DVW3=4", "XgemvFastRot("},
	{"sger", "", "Xger("},
	{"strsv", "-DROUTINE_TRSV", "trsv_forward("},
	{"smatcopy", "", "TransposeMatrixFast("},
	{"sinvert", "-DROUTINE_INVERT -DINTERNAL_BLOCK_SIZE=16 -DLOCALPAD=0 -DTMMWGSX=4 -DTMMWGSY=4", "InvertDiagonalBlock("},
	{"sim2col", "", "Xim2colKernelFlip("},
	{"sgemm", gemmTiles, gemmParts},
	{"cgemm", gemmTiles + " -DPRECISION=3232", gemmParts},
	{"ssyrk", gemmTiles + " -DROUTINE_SYRK", gemmParts},
	{"sgemm-direct", "-DWGD=32 -DKWID=2 -DVWMD=2 -DVWND=2", "XgemmDirectTT("},
}

// clblast takes the sources from the library, which holds them as C strings and joins them at run time.
func clblast(packages string) (programs []program, err error) {
	paths, _ := filepath.Glob(filepath.Join(packages, "usr/lib/*/libclblast.so.1"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no usr/lib/*/libclblast.so.1", packages)
	}
	library, err := os.ReadFile(paths[0])
	if err != nil {
		return nil, err
	}
	texts := strings.Split(string(library), "\x00")
	for _, routine := range clblastRoutines {
		p := program{name: routine.name, options: "-cl-std=CL1.1 " + routine.options}
		for _, word := range strings.Fields("GetGroupIDFlat() " + routine.parts) {
			part := shortestSourceWith(texts, word)
			if part == "" {
				return nil, fmt.Errorf("%s has no source with %q", paths[0], word)
			}
			p.text += part
		}
		programs = append(programs, p)
	}
	return programs, nil
}

func shortestSourceWith(texts []string, word string) (shortest string) {
	for _, text := range texts {
		if strings.Contains(text, " "+word) && (shortest == "" || len(text) < len(shortest)) {
			shortest = text
		}
	}
	return shortest
}
