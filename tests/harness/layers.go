package harness

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

const (
	layerName    = "VK_LAYER_KHRONOS_validation"
	layerLibrary = "libVkLayer_khronos_validation"
	layerFile    = "vulkan/explicit_layer.d/VkLayer_khronos_validation.json"
	// barrier is a line that the harness sends through the log to learn that all before it was read.
	barrier = "\x00"
)

// A layerLog collects what the validation layers say, in this process and its children. They write
// to a named pipe, since each new Vulkan instance would truncate a file.
type layerLog struct {
	pipe    *os.File
	mu      sync.Mutex // held by the one caller that awaits a batch
	batches chan string
}

// enableLayers turns the layers on. It returns nil if they are not installed, or if
// SCORIA_TEST_LAYERS=off asks for speed, as a benchmark does.
func enableLayers(dir string) (*layerLog, error) {
	installed := slices.ContainsFunc([]string{"/usr/share", "/usr/local/share", "/etc"}, func(prefix string) bool {
		return exists(filepath.Join(prefix, layerFile))
	})
	if !installed || os.Getenv("SCORIA_TEST_LAYERS") == "off" {
		fmt.Println("running without the Vulkan validation layers")
		return nil, nil
	}
	path := filepath.Join(dir, "layers.log")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	log := &layerLog{pipe: pipe, batches: make(chan string)}
	go log.read()
	settings := "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n" +
		"khronos_validation.report_flags = error,warn\n" +
		"khronos_validation.log_filename = " + path + "\n"
	settingsPath := filepath.Join(dir, "vk_layer_settings.txt")
	return log, errors.Join(
		os.WriteFile(settingsPath, []byte(settings), 0o644),
		os.Setenv("VK_LAYER_SETTINGS_PATH", settingsPath),
		os.Setenv("VK_INSTANCE_LAYERS", layerName),
	)
}

func (l *layerLog) read() {
	defer close(l.batches)
	var batch strings.Builder
	for reader := bufio.NewReader(l.pipe); ; {
		line, err := reader.ReadString('\n')
		if err != nil {
			return
		}
		text, last := strings.CutSuffix(line, barrier+"\n")
		// The message is shown at once, because the driver may be about to crash.
		fmt.Fprint(os.Stderr, text)
		batch.WriteString(text)
		if last {
			l.batches <- batch.String()
			batch.Reset()
		}
	}
}

// drain returns an error if the layers have said anything since the last call.
func (l *layerLog) drain() error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, err := l.pipe.WriteString(barrier + "\n"); err != nil {
		return err
	}
	if text := <-l.batches; text != "" {
		first, _, _ := strings.Cut(text, "\n")
		return fmt.Errorf("the Vulkan validation layers complained: %s", first)
	}
	return nil
}

// verdict is drain at the end of the run, when it can also tell that silence means something.
func (l *layerLog) verdict() error {
	if l == nil {
		return nil
	}
	mapped, err := os.ReadFile("/proc/self/maps")
	if err == nil && opened.Load() && bytes.Contains(mapped, []byte("libvulkan.so")) && !bytes.Contains(mapped, []byte(layerLibrary)) {
		return errors.New("the Vulkan validation layers are installed, but were not loaded")
	}
	return l.drain()
}

// watchLayers fails t if the layers have spoken by its end.
func watchLayers(t testing.TB) {
	t.Cleanup(func() {
		if err := harness.layers.drain(); err != nil {
			t.Error(err)
		}
	})
}
