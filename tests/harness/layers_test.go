package harness

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// With an argument, this host gives Vulkan a structure of the wrong type.
const vulkanHost = `
#include <vulkan/vulkan.h>
int main(int argc, char **argv) {
	VkApplicationInfo application = {argc > 1 ? VK_STRUCTURE_TYPE_SUBMIT_INFO : VK_STRUCTURE_TYPE_APPLICATION_INFO};
	application.apiVersion = VK_API_VERSION_1_1;
	VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
	VkInstance instance;
	return vkCreateInstance(&info, 0, &instance) != VK_SUCCESS;
}`

// Every end-to-end test relies on this: silence from the layers must mean something.
func TestLayersAreHeard(t *testing.T) {
	// These are restored when the test ends.
	t.Setenv("VK_LAYER_SETTINGS_PATH", "")
	t.Setenv("VK_INSTANCE_LAYERS", "")
	log, err := enableLayers(t.TempDir())
	require.NoError(t, err)
	if log == nil {
		t.Skip("the validation layers are not installed")
	}
	host := BuildC(t, vulkanHost, "-lvulkan")

	Exec(t, nil, host, "wrong")
	require.NoError(t, Exec(t, nil, host).Err, "a later instance must not erase the message")
	assert.ErrorContains(t, log.drain(), "VUID-VkApplicationInfo-sType-sType")

	require.NoError(t, Exec(t, nil, host).Err)
	assert.NoError(t, log.drain())
}
