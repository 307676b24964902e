package datafile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"example.com/wgslbench/internal/tensor"
)

var (
	npyDescr   = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)(\w+)['"]`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*True`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)
	digits     = regexp.MustCompile(`\d+`)
)

var npyTypes = map[string]tensor.DType{
	"f2": tensor.Float16, "f4": tensor.Float32, "f8": tensor.Float64, "b1": tensor.Bool,
	"i1": tensor.Int8, "i2": tensor.Int16, "i4": tensor.Int32, "i8": tensor.Int64,
	"u1": tensor.Uint8, "u2": tensor.Uint16, "u4": tensor.Uint32, "u8": tensor.Uint64,
}

func npyHeader(f File) (stored, error) {
	start, err := readHeader(f, 0, 12)
	if err != nil {
		return stored{}, err
	}
	if !bytes.HasPrefix(start, []byte("\x93NUMPY")) {
		return stored{}, errors.New("not a .npy file")
	}
	at, length := 12, uint64(binary.LittleEndian.Uint32(start[8:]))
	if version := start[6]; version == 1 {
		at, length = 10, uint64(binary.LittleEndian.Uint16(start[8:]))
	}
	header, err := readHeader(f, at, length)
	if err != nil {
		return stored{}, err
	}
	descr, shape := npyDescr.FindSubmatch(header), npyShape.FindSubmatch(header)
	if descr == nil || shape == nil {
		return stored{}, errors.New("the header does not describe a plain array")
	}
	s := stored{dtype: npyTypes[string(descr[2])], at: at + len(header)}
	for _, dimension := range digits.FindAll(shape[1], tensor.MaxRank+1) {
		d, err := strconv.Atoi(string(dimension))
		if err != nil {
			return s, errors.New("the header's shape is too large")
		}
		s.shape = append(s.shape, d)
	}
	switch {
	case s.dtype == 0:
		return s, fmt.Errorf("holds NumPy type %q, which is not supported", descr[2])
	case string(descr[1]) == ">":
		return s, errors.New("is big-endian; save it little-endian")
	case npyFortran.Match(header) && len(s.shape) > 1:
		return s, errors.New("is in Fortran order; save numpy.ascontiguousarray of it")
	}
	return s, nil
}
