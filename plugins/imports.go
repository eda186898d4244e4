package plugins

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const wasiModule = "wasi_snapshot_preview1"

// wasiFunction returns the implementation of a function of WASI preview 1, or
// nil, and its parameters: i for an i32 and I for an i64.
func wasiFunction(name string) (handle func(syscall) errno, params string) {
	switch name {
	case "fd_read":
		return syscall.fdRead, "iiii"
	case "fd_write":
		return syscall.fdWrite, "iiii"
	case "fd_fdstat_get":
		return fdStat(24), "ii"
	case "fd_filestat_get":
		return fdStat(64), "ii"
	case "fd_prestat_get":
		return always(errnoBadFile), "ii" // how a guest learns that it has no folders
	case "args_sizes_get", "environ_sizes_get":
		return syscall.emptyList, "ii"
	case "args_get", "environ_get":
		return always(errnoOK), "ii"
	case "clock_time_get":
		return syscall.clockTime, "iIi"
	case "clock_res_get":
		return syscall.clockResolution, "ii"
	case "random_get":
		return syscall.random, "ii"
	case "poll_oneoff":
		return syscall.poll, "iiii"
	case "sched_yield":
		return always(errnoOK), ""
	case "proc_exit":
		return syscall.exit, "i"
	}
	for entry := range strings.FieldsSeq(unsupportedWASI) {
		if params, ok := strings.CutPrefix(entry, name+":"); ok {
			return always(errnoUnsupported), params
		}
	}
	return nil, ""
}

// unsupportedWASI is the rest of preview 1. Standard libraries import these
// whether or not a guest uses them, so they link, and always fail.
const unsupportedWASI = `
	fd_advise:iIIi fd_allocate:iII fd_close:i fd_datasync:i fd_fdstat_set_flags:ii
	fd_fdstat_set_rights:iII fd_filestat_set_size:iI fd_filestat_set_times:iIIi
	fd_pread:iiiIi fd_prestat_dir_name:iii fd_pwrite:iiiIi fd_readdir:iiiIi
	fd_renumber:ii fd_seek:iIii fd_sync:i fd_tell:ii
	path_create_directory:iii path_filestat_get:iiiii path_filestat_set_times:iiiiIIi
	path_link:iiiiiii path_open:iiiiiIIii path_readlink:iiiiii path_remove_directory:iii
	path_rename:iiiiii path_symlink:iiiii path_unlink_file:iii proc_raise:i
	sock_accept:iii sock_recv:iiiiii sock_send:iiiii sock_shutdown:ii`

// linkWASI provides the functions that a module imports, and only those, since
// each costs a little compiling in every process.
func linkWASI(ctx context.Context, runtime wazero.Runtime, compiled wazero.CompiledModule) error {
	builder := runtime.NewHostModuleBuilder(wasiModule)
	for _, function := range compiled.ImportedFunctions() {
		module, name, _ := function.Import()
		handle, letters := wasiFunction(name)
		if module != wasiModule || handle == nil {
			return fmt.Errorf("it imports %.80q, which is not in WASI preview 1", module+"."+name)
		}
		params, results := valueTypes(letters), valueTypes("i")
		if name == "proc_exit" {
			results = nil
		}
		if !slices.Equal(function.ParamTypes(), params) || !slices.Equal(function.ResultTypes(), results) {
			return fmt.Errorf("it imports %s with a signature that is not WASI's", name)
		}
		builder.NewFunctionBuilder().WithGoModuleFunction(hostFunction(handle), params, results).Export(name)
	}
	_, err := builder.Instantiate(ctx)
	return err
}

func valueTypes(letters string) []api.ValueType {
	types := make([]api.ValueType, len(letters))
	for i, letter := range letters {
		types[i] = api.ValueTypeI32
		if letter == 'I' {
			types[i] = api.ValueTypeI64
		}
	}
	return types
}
