package settings

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestChoice(t *testing.T) {
	for value, want := range map[string]string{"": "", "gpu": "gpu", "CPU": "cpu"} {
		t.Setenv("SCORIA_DEVICE_TYPE", value)
		got, err := DeviceType.Choice()
		assert.NoError(t, err)
		assert.Equal(t, want, got)
	}
	t.Setenv("SCORIA_DEVICE_TYPE", "fpga")
	got, err := DeviceType.Choice()
	assert.EqualError(t, err, `SCORIA_DEVICE_TYPE="fpga" is not one of gpu, cpu`)
	assert.Empty(t, got)
}

func TestProperty(t *testing.T) {
	assert.Equal(t, "debug.scoria.cache_dir", CacheDir.Property())
}

func TestSwitches(t *testing.T) {
	want := []Switch{{"+a", "a", true}, {"-b", "b", false}, {"-pass-c", "pass-c", false}, {"d", "d", true}}
	assert.Equal(t, want, Switches("+a,-b -pass-c,, d"))
}
