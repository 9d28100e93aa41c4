package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"scoria/tools/bench"
	"scoria/tools/randprog"
)

// A program is OpenCL C, and how its application builds and launches it.
type program struct {
	name, text, options string
	// include is the folder of its headers, if it has any.
	include string
	// needs is an extension without which it is left out.
	needs string
	// kernels is nil for all of them.
	kernels []string
	// local is zero for usualGroup.
	local [3]uint64
}

func (p program) includeOption() string {
	if p.include == "" {
		return ""
	}
	return fmt.Sprintf(" -I %q", p.include)
}

// A corpus is a set of programs.
type corpus struct {
	name string
	// load takes the folder in which other people's packages are unpacked or installed.
	load func(packages string) ([]program, error)
	// batch is the number of programs that are worth starting a worker for.
	batch int
}

var corpora = []corpus{
	{"operations", ownKernels("operations"), 16},
	{"faults", ownKernels("faults"), 16},
	{"bench", benchKernels, 16},
	{"darktable", darktable, 4},
	{"clblast", clblast, 4},
	{"hashcat", hashcat, 1},
	{"random", randomKernels, 4},
}

//go:embed kernels
var ownSources embed.FS

func ownKernels(folder string) func(string) ([]program, error) {
	return func(string) ([]program, error) { return readPrograms(ownSources, "kernels/"+folder, program{}) }
}

func benchKernels(string) ([]program, error) {
	programs, err := readPrograms(bench.Sources, "kernels", program{options: bench.BuildOptions})
	for i, p := range programs {
		if strings.Contains(p.text, "double") {
			programs[i].needs = "cl_khr_fp64"
		}
	}
	return programs, err
}

// readPrograms returns a program like the model for each .cl file in a folder.
func readPrograms(files fs.FS, folder string, model program) ([]program, error) {
	entries, err := fs.ReadDir(files, folder)
	if err != nil {
		return nil, err
	}
	var programs []program
	for _, entry := range entries {
		name, isSource := strings.CutSuffix(entry.Name(), ".cl")
		if !isSource {
			continue
		}
		text, err := fs.ReadFile(files, filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		model.name, model.text = name, string(text)
		programs = append(programs, model)
	}
	return programs, nil
}

// randomKernels has no doubles, which four of the GPUs lack, so that all get the same kernels.
func randomKernels(string) (programs []program, err error) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		p := randprog.New(seed, randprog.Features{Generic: true})
		programs = append(programs, program{
			name: fmt.Sprintf("%03d", seed), text: p.OpenCL(), options: p.Options, local: [3]uint64{randprog.GroupSize, 1, 1},
		})
	}
	return programs, nil
}

// userFiles is a corpus of the files that the user names.
func userFiles(paths []string) corpus {
	load := func(string) (programs []program, err error) {
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			programs = append(programs, program{name: filepath.Base(path), text: string(text), options: *options, include: filepath.Dir(path)})
		}
		return programs, nil
	}
	return corpus{"files", load, 16}
}
