package tests

import "testing"

func TestWorkInTheBackground(t *testing.T) {
	host := buildHost(t, "background")
	t.Run("a flush is enough", func(t *testing.T) { runHost(t, nil, host, "flush") })
	t.Run("queues share threads", func(t *testing.T) { runHost(t, nil, host, "queues") })
}
