package frontend

import (
	"errors"
	"slices"
	"sync"
	"time"

	"scoria/backend"
	"scoria/internal/host"
	enum "scoria/packedenums"
)

var semaphoreTypes = u32(enum.SemaphoreTypeBinaryKHR.ToCL())

var semaphoreKinds = map[enum.SemaphoreHandleType]backend.HandleKind{
	enum.SemaphoreHandleOpaqueFDKHR: backend.OpaqueFD,
	enum.SemaphoreHandleSyncFDKHR:   backend.SyncFD,
}

// Semaphore is a binary semaphore. Within the context it is a matter of events:
// a wait follows the event of the signal that it consumes. One that is shared
// with another API has a semaphore of the back end as well. The device waits for
// that only if a signal is known to be on its way, or may come from the other API.
type Semaphore struct {
	Object
	Context *Context
	Device  *Device
	// Export is the type of handle that can be asked for, if any.
	Export     enum.SemaphoreHandleType
	properties Properties
	shared     backend.Semaphore

	mu sync.Mutex
	// signals has the held events of the signals that no wait has consumed.
	signals []*Event
	// waiters has a held gate for each wait that came before its signal.
	waiters []*Event
	// foreign says that another API has the semaphore, and may signal it at any time.
	foreign bool
	// imported says that the semaphore has the state of a sync file, which one wait consumes.
	imported bool
}

// NewSemaphore makes a semaphore.
func NewSemaphore(c *Context, props Properties) (*Semaphore, error) {
	s := &Semaphore{Context: c, Device: c.Home(props, enum.PropSemaphoreDeviceHandleListKHR), properties: props}
	if export, _ := props.Get(enum.PropSemaphoreExportHandleTypesKHR); len(export.List) > 0 {
		s.Export = enum.SemaphoreHandleTypeFromCL(uint32(export.List[0]))
	}
	desc := backend.SemaphoreDesc{Import: importedHandle(props, semaphoreHandles), Export: semaphoreKinds[s.Export]}
	if desc != (backend.SemaphoreDesc{}) {
		var err error
		if s.shared, err = c.members[c.index(s.Device)].NewSemaphore(desc); err != nil {
			return nil, coded(err)
		}
	}
	s.foreign, s.imported = desc.Import.Kind == backend.OpaqueFD, desc.Import.Kind == backend.SyncFD
	s.begin(s)
	c.hold()
	return published(s, c.handles)
}

// abandon fails the waits that can no longer be signalled.
func (s *Semaphore) abandon() {
	s.mu.Lock()
	waiters := s.waiters
	s.waiters = nil
	s.mu.Unlock()
	for _, gate := range waiters {
		gate.open(enum.InvalidSemaphoreKHR)
	}
}

func (s *Semaphore) destroy() {
	for _, e := range s.signals {
		e.drop()
	}
	if s.shared != nil {
		s.shared.Release()
	}
	s.unpublish()
	s.Context.drop()
}

// semaphoreOp is the part of a signal or wait that other APIs see.
type semaphoreOp struct {
	semaphores []*Semaphore
	act        func(backend.Stream, backend.Semaphore) error
}

func (op *semaphoreOp) declare(u *usage) {
	for _, s := range op.semaphores {
		u.keep(&s.lifetime)
	}
}

func (op *semaphoreOp) run(t *target) error {
	for _, s := range op.semaphores {
		if s.shared == nil {
			continue
		}
		if err := op.act(t.stream, s.shared); err != nil {
			return err
		}
	}
	return nil
}

// Signal enqueues a command that signals semaphores.
func (q *Queue) Signal(semaphores []*Semaphore, order Order) error {
	c := q.newCommand(enum.CommandSemaphoreSignalKHR)
	c.op = &semaphoreOp{semaphores, backend.Stream.Signal}
	c.op.declare(&c.usage)
	var signal *Event
	if err := q.enqueue(c, order, &signal); err != nil {
		return err
	}
	defer signal.drop()
	q.keepStepWith(semaphores)
	for _, s := range semaphores {
		if gate := s.offer(signal); gate != nil {
			signal.then(gate.open)
		}
	}
	return nil
}

// offer returns the gate of the wait that a signal is for, or keeps the signal for a later one.
func (s *Semaphore) offer(signal *Event) *Event {
	s.forgetConsumed()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiters) > 0 {
		return shift(&s.waiters)
	}
	signal.hold()
	s.signals = append(s.signals, signal)
	return nil
}

// forgetConsumed drops the earlier signals of a shared semaphore. It is being
// signalled again or exported, so somebody else has waited for them.
func (s *Semaphore) forgetConsumed() {
	if s.shared == nil {
		return
	}
	s.mu.Lock()
	signals := s.signals
	s.signals = nil
	s.mu.Unlock()
	for _, e := range signals {
		e.drop()
	}
}

func shift(events *[]*Event) *Event {
	first := (*events)[0]
	*events = slices.Delete(*events, 0, 1)
	return first
}

// consume returns a held event that a wait must follow, or nil if another API is to signal.
func (s *Semaphore) consume() *Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case len(s.signals) > 0:
		return shift(&s.signals)
	case s.foreign || s.imported:
		s.imported = false
		return nil
	}
	gate := newGate(s.Context)
	gate.hold()
	s.waiters = append(s.waiters, gate)
	return gate
}

// Await enqueues a command that waits for semaphores and resets them.
func (q *Queue) Await(semaphores []*Semaphore, order Order) error {
	own := len(order.Wait)
	order.Wait = slices.Clone(order.Wait)
	for _, s := range semaphores {
		if e := s.consume(); e != nil {
			order.Wait = append(order.Wait, e)
		}
	}
	err := q.Enqueue(enum.CommandSemaphoreWaitKHR, &semaphoreOp{semaphores, backend.Stream.Await}, order)
	for _, e := range order.Wait[own:] {
		e.drop()
	}
	q.keepStepWith(semaphores)
	return err
}

// keepStepWith waits for the backlog if another API has one of the semaphores. Vulkan needs each signal
// to be submitted before its wait, and the application can only go by the order of its calls.
func (q *Queue) keepStepWith(semaphores []*Semaphore) {
	isShared := func(s *Semaphore) bool { return s.shared != nil && s.Export != enum.SemaphoreHandleSyncFDKHR }
	if slices.ContainsFunc(semaphores, isShared) {
		q.awaitBacklog(0)
	}
}

// ExportHandle returns a new file descriptor for the semaphore.
func (s *Semaphore) ExportHandle() (int, error) {
	if s.Export == enum.SemaphoreHandleSyncFDKHR {
		return s.exportSignal()
	}
	fd, err := s.shared.Export(backend.OpaqueFD)
	if err != nil {
		return 0, coded(err)
	}
	s.mu.Lock()
	waiters := s.waiters
	s.waiters, s.foreign = nil, true
	s.mu.Unlock()
	for _, gate := range waiters {
		gate.open(enum.Success)
	}
	return fd, nil
}

// exportSignal returns a sync file. That stands for a signal that the device has been given, and consumes it.
func (s *Semaphore) exportSignal() (int, error) {
	signal := s.lastSignal()
	if signal == nil {
		return 0, enum.InvalidOperation.Errorf("a sync file stands for a signal, and the semaphore has none pending")
	}
	defer signal.drop()
	if !awaitSubmission(signal) || signal.Failed() {
		return 0, enum.InvalidOperation.Errorf("the semaphore's signal has failed, or waits for a user event or a semaphore")
	}
	s.forgetConsumed()
	fd, err := s.shared.Export(backend.SyncFD)
	return fd, coded(err)
}

// exportPatience is how long another thread has to let a signal go, since the caller may be the one to do so.
const exportPatience = time.Second

// awaitSubmission reports whether a command has left the host.
func awaitSubmission(e *Event) bool {
	for start := time.Now(); ; host.Nap(time.Millisecond) {
		if status, _ := e.state(); status != enum.Queued {
			return true
		}
		if time.Since(start) > exportPatience && e.Context.closedGates.Load() > 0 {
			return false
		}
	}
}

// TakesSyncFD reports whether the semaphore was made from a sync file.
func (s *Semaphore) TakesSyncFD() bool {
	_, ok := s.properties.Get(enum.PropSemaphoreHandleSyncFDKHR)
	return ok
}

// ImportSyncFD replaces the semaphore's state by that of a sync file.
func (s *Semaphore) ImportSyncFD(fd int) error {
	s.forgetConsumed()
	if err := s.shared.Import(backend.Handle{Kind: backend.SyncFD, FD: fd}); errors.Is(err, backend.ErrInvalidHandle) {
		return enum.InvalidValue.Errorf("%v", err)
	} else if err != nil {
		return coded(err)
	}
	if gate := s.offerImport(); gate != nil {
		gate.open(enum.Success)
	}
	return nil
}

// offerImport returns the gate of the wait that a sync file is for, or keeps the file for a later one.
func (s *Semaphore) offerImport() *Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiters) > 0 {
		return shift(&s.waiters)
	}
	s.imported = true
	return nil
}

// lastSignal returns a held event, or nil.
func (s *Semaphore) lastSignal() *Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.signals) == 0 {
		return nil
	}
	signal := s.signals[len(s.signals)-1]
	signal.hold()
	return signal
}

func (s *Semaphore) payload() Answer {
	signal := s.lastSignal()
	if signal == nil {
		return u64(0)
	}
	defer signal.drop()
	status, _ := signal.refresh()
	return u64(when(status == enum.Complete, 1))
}

var semaphoreQueries = queries[*Semaphore]{
	enum.SemaphoreContextKHR:          func(s *Semaphore) Answer { return handles(s.Context) },
	enum.SemaphoreReferenceCountKHR:   (*Semaphore).refCount,
	enum.SemaphorePropertiesKHR:       func(s *Semaphore) Answer { return u64(s.properties.Raw...) },
	enum.SemaphorePayloadKHR:          (*Semaphore).payload,
	enum.SemaphoreTypeKHR:             fixed[*Semaphore](semaphoreTypes),
	enum.SemaphoreDeviceHandleListKHR: func(s *Semaphore) Answer { return handles(s.Device) },
	enum.SemaphoreExportableKHR:       func(s *Semaphore) Answer { return boolean(s.Export != enum.SemaphoreHandleTypeInvalid) },
	enum.SemaphoreExportHandleTypesKHR: func(s *Semaphore) Answer {
		return when(s.Export != enum.SemaphoreHandleTypeInvalid, u32(s.Export.ToCL()))
	},
}

// Info answers clGetSemaphoreInfoKHR.
func (s *Semaphore) Info(name enum.SemaphoreInfo) (Answer, error) {
	return ask(semaphoreQueries, s, name)
}
