package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A program is a C source whose main returns 0, or calls exit(0), if all is well.
type program struct {
	name string
	// path is that of one of GCC's tests. A random program has a seed instead.
	path   string
	random bool
	seed   int

	// These are known once the program has run on the host.
	unfit    bool
	checksum uint32
}

var (
	// gccFolders have tests that check themselves. In those of gcc.dg, a directive marks the ones that run.
	gccFolders = []string{"gcc.c-torture/execute", "gcc.c-torture/execute/ieee", "gcc.dg", "gcc.dg/torture", "gcc.dg/tree-ssa", "gcc.dg/ipa", "gcc.dg/cpp"}

	runDirective = regexp.MustCompile(`dg-do\s+run`)
	// otherLanguage matches the options under which a program means something else.
	otherLanguage = regexp.MustCompile(`dg-(additional-)?options.*-f(wrapv|no-strict-overflow|trapv|rounding-math|signaling-nans)`)
	mainArguments = regexp.MustCompile(`\bmain\s*\(\s*(int|argc)\b`)
	// longLong matches the suffix that gives a literal 128 bits in clang's OpenCL C.
	longLong = regexp.MustCompile(`([0-9A-F]U?L)L\b`)
)

func gccPrograms() (programs []*program, err error) {
	if *gccFolder == "" {
		return nil, nil
	}
	root, err := filepath.Abs(*gccFolder)
	if err != nil {
		return nil, err
	}
	for _, sub := range gccFolders {
		entries, err := os.ReadDir(filepath.Join(root, sub))
		if err != nil {
			return nil, fmt.Errorf("-gcc must name the gcc/testsuite folder of GCC's source: %w", err)
		}
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".c" {
				continue
			}
			path := filepath.Join(root, sub, entry.Name())
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			if runs := !strings.HasPrefix(sub, "gcc.dg") || runDirective.Match(text); runs && !otherLanguage.Match(text) {
				programs = append(programs, &program{name: sub + "/" + strings.TrimSuffix(entry.Name(), ".c"), path: path})
			}
		}
	}
	return programs, nil
}

func csmithPrograms() (programs []*program) {
	if *csmithPrefix == "" {
		return nil
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		programs = append(programs, &program{name: "csmith/" + strconv.Itoa(seed), random: true, seed: seed})
	}
	return programs
}

// file is where the wrapped source goes.
func (p *program) file() string { return filepath.Join(*folder, p.name+".cl") }

// wrap writes the program as a kernel, between the two halves of the runtime.
func (p *program) wrap(ctx context.Context) error {
	text, body, err := p.source(ctx)
	if err != nil {
		return err
	}
	arguments := ""
	if mainArguments.Match(text) {
		arguments = "1, torture_arguments"
	}
	wrapped := fmt.Sprintf("#include <torture-start.h>\n%s\n#define TORTURE_CALL torture_main(%s)\n#include <torture-end.h>\n", body, arguments)
	if err := os.MkdirAll(filepath.Dir(p.file()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(p.file(), []byte(wrapped), 0o600)
}

// source returns the program's text, and what stands for it in the kernel's file.
func (p *program) source(ctx context.Context) (text []byte, body string, err error) {
	if !p.random {
		text, err = os.ReadFile(p.path)
		return text, `#include "` + p.path + `"`, err
	}
	prefix, err := filepath.Abs(*csmithPrefix)
	if err != nil {
		return nil, "", err
	}
	csmith := exec.CommandContext(ctx, filepath.Join(prefix, "bin/csmith"), "--seed", strconv.Itoa(p.seed),
		"--no-bitfields", "--no-argc", "--concise", "--max-funcs", "4", "--max-block-depth", "4")
	csmith.Dir = *folder // It leaves a file behind.
	if text, err = csmith.Output(); err != nil {
		return nil, "", fmt.Errorf("csmith: %w", err)
	}
	safeMath := `#define TORTURE_SAFE_MATH "` + filepath.Join(prefix, "include/csmith/safe_math.h") + "\"\n"
	return text, safeMath + string(longLong.ReplaceAll(text, []byte("$1"))), nil
}
