// Package foreign asks the system about memory that other devices share: Linux's dma-bufs and Android's hardware buffers.
package foreign
