// Python's built-in functions, the methods of its built-in types, and its modules.
//
// All follow the rule for a PyFunction's `code`: they return a PyValue, and take their parameters
// as PyValues if there are at most three, or else as one array. Above each stands its signature in
// Python. An omitted optional argument is PY_ABSENT, and `*rest` is one tuple. A method takes for
// granted that `self` has the right type; everything else is checked.
#ifndef PY_LIBRARY_H
#define PY_LIBRARY_H

#include "objects.h"

// ---- Built-in functions.

// print(value)
PyValue py_print_one(PyValue value);
// print(*values, sep=..., end=...)
PyValue py_print(PyValue values, PyValue sep, PyValue end);
// print(*values, sep=..., end=..., file=..., flush=...)
PyValue py_print_to(PyValue *arguments);
// input(prompt=...)
PyValue py_input(PyValue prompt);
// exit(code=...)
PyValue py_exit(PyValue code);
// len(value)
PyValue py_len(PyValue value);
// type(value)
PyValue py_type(PyValue value);
// isinstance(value, classes)
PyValue py_isinstance(PyValue value, PyValue classes);
// issubclass(type, classes)
PyValue py_issubclass(PyValue type, PyValue classes);
// callable(value)
PyValue py_callable(PyValue value);
// id(value)
PyValue py_id(PyValue value);
// hash(value)
PyValue py_hash(PyValue value);
// bool(value=...)
PyValue py_bool(PyValue value);
// int(value=..., base=...)
PyValue py_int(PyValue value, PyValue base);
// float(value=...)
PyValue py_float(PyValue value);
// str(value=...)
PyValue py_str(PyValue value);
// repr(value)
PyValue py_repr(PyValue value);
// ascii(value)
PyValue py_ascii(PyValue value);
// format(value, specification=...)
PyValue py_format(PyValue value, PyValue specification);
// list(iterable=...)
PyValue py_list(PyValue iterable);
// tuple(iterable=...)
PyValue py_tuple(PyValue iterable);
// dict(source=...)
PyValue py_dict(PyValue source);
// set(iterable=...)
PyValue py_set(PyValue iterable);
// range(first, second=..., step=...)
PyValue py_range(PyValue first, PyValue second, PyValue step);
// abs(value)
PyValue py_abs(PyValue value);
// round(number, ndigits=...)
PyValue py_round(PyValue number, PyValue ndigits);
// divmod(left, right)
PyValue py_divmod(PyValue left, PyValue right);
// pow(base, exp, mod=...)
PyValue py_pow(PyValue base, PyValue exp, PyValue mod);
// ord(character)
PyValue py_ord(PyValue character);
// chr(code)
PyValue py_chr(PyValue code);
// bin(value)
PyValue py_bin(PyValue value);
// oct(value)
PyValue py_oct(PyValue value);
// hex(value)
PyValue py_hex(PyValue value);
// min(*values, key=..., default=...)
PyValue py_min(PyValue values, PyValue key, PyValue fallback);
// max(*values, key=..., default=...)
PyValue py_max(PyValue values, PyValue key, PyValue fallback);
// min(left, right)
PyValue py_min_of_two(PyValue left, PyValue right);
// max(left, right)
PyValue py_max_of_two(PyValue left, PyValue right);
// sum(iterable, start=...)
PyValue py_sum(PyValue iterable, PyValue start);
// any(iterable)
PyValue py_any(PyValue iterable);
// all(iterable)
PyValue py_all(PyValue iterable);
// sorted(iterable, *, key=..., reverse=...)
PyValue py_sorted(PyValue iterable, PyValue key, PyValue reverse);
// next(iterator, default=...)
PyValue py_next(PyValue iterator, PyValue fallback);
// reversed(sequence)
PyValue py_reversed(PyValue sequence);
// enumerate(iterable, start=...)
PyValue py_enumerate(PyValue iterable, PyValue start);
// zip(*iterables, strict=...)
PyValue py_zip(PyValue iterables, PyValue strict);
// map(function, *iterables)
PyValue py_map(PyValue function, PyValue iterables);
// filter(function, iterable)
PyValue py_filter(PyValue function, PyValue iterable);

// ---- Methods of str.

// upper(self)
PyValue py_str_upper(PyValue self);
// lower(self)
PyValue py_str_lower(PyValue self);
// capitalize(self)
PyValue py_str_capitalize(PyValue self);
// title(self)
PyValue py_str_title(PyValue self);
// swapcase(self)
PyValue py_str_swapcase(PyValue self);
// casefold(self)
PyValue py_str_casefold(PyValue self);
// isalpha(self)
PyValue py_str_isalpha(PyValue self);
// isdigit(self)
PyValue py_str_isdigit(PyValue self);
// isdecimal(self)
PyValue py_str_isdecimal(PyValue self);
// isnumeric(self)
PyValue py_str_isnumeric(PyValue self);
// isalnum(self)
PyValue py_str_isalnum(PyValue self);
// isspace(self)
PyValue py_str_isspace(PyValue self);
// isupper(self)
PyValue py_str_isupper(PyValue self);
// islower(self)
PyValue py_str_islower(PyValue self);
// istitle(self)
PyValue py_str_istitle(PyValue self);
// isascii(self)
PyValue py_str_isascii(PyValue self);
// isidentifier(self)
PyValue py_str_isidentifier(PyValue self);
// isprintable(self)
PyValue py_str_isprintable(PyValue self);
// strip(self, chars=...)
PyValue py_str_strip(PyValue self, PyValue chars);
// lstrip(self, chars=...)
PyValue py_str_lstrip(PyValue self, PyValue chars);
// rstrip(self, chars=...)
PyValue py_str_rstrip(PyValue self, PyValue chars);
// removeprefix(self, prefix)
PyValue py_str_removeprefix(PyValue self, PyValue prefix);
// removesuffix(self, suffix)
PyValue py_str_removesuffix(PyValue self, PyValue suffix);
// split(self, sep=..., maxsplit=...)
PyValue py_str_split(PyValue self, PyValue sep, PyValue maxsplit);
// rsplit(self, sep=..., maxsplit=...)
PyValue py_str_rsplit(PyValue self, PyValue sep, PyValue maxsplit);
// splitlines(self, keepends=...)
PyValue py_str_splitlines(PyValue self, PyValue keepends);
// partition(self, sep)
PyValue py_str_partition(PyValue self, PyValue sep);
// rpartition(self, sep)
PyValue py_str_rpartition(PyValue self, PyValue sep);
// join(self, iterable)
PyValue py_str_join(PyValue self, PyValue iterable);
// find(self, sub, start=..., end=...)
PyValue py_str_find(PyValue *arguments);
// rfind(self, sub, start=..., end=...)
PyValue py_str_rfind(PyValue *arguments);
// index(self, sub, start=..., end=...)
PyValue py_str_index(PyValue *arguments);
// rindex(self, sub, start=..., end=...)
PyValue py_str_rindex(PyValue *arguments);
// count(self, sub, start=..., end=...)
PyValue py_str_count(PyValue *arguments);
// startswith(self, prefix, start=..., end=...)
PyValue py_str_has_prefix(PyValue self, PyValue affix);
PyValue py_str_has_suffix(PyValue self, PyValue affix);
PyValue py_str_startswith(PyValue *arguments);
// endswith(self, suffix, start=..., end=...)
PyValue py_str_endswith(PyValue *arguments);
// replace(self, old, new, count=...)
PyValue py_str_replace(PyValue *arguments);
// center(self, width, fill=...)
PyValue py_str_center(PyValue self, PyValue width, PyValue fill);
// ljust(self, width, fill=...)
PyValue py_str_ljust(PyValue self, PyValue width, PyValue fill);
// rjust(self, width, fill=...)
PyValue py_str_rjust(PyValue self, PyValue width, PyValue fill);
// zfill(self, width)
PyValue py_str_zfill(PyValue self, PyValue width);
// expandtabs(self, tabsize=...)
PyValue py_str_expandtabs(PyValue self, PyValue tabsize);
// translate(self, table)
PyValue py_str_translate(PyValue self, PyValue table);
// format(self, *values)
PyValue py_str_format(PyValue self, PyValue values);
// `format` with keyword arguments: `values` is a tuple and `keywords` a dict.
PyValue py_str_format_with(PyValue self, PyValue values, PyValue keywords);
// str.maketrans(source, target=..., removed=...), which has no `self`
PyValue py_str_maketrans(PyValue source, PyValue target, PyValue removed);

// ---- Methods of list.

// append(self, item)
PyValue py_list_append(PyValue self, PyValue item);
// extend(self, iterable)
PyValue py_list_extend(PyValue self, PyValue iterable);
// insert(self, index, item)
PyValue py_list_insert(PyValue self, PyValue index, PyValue item);
// pop(self, index=...)
PyValue py_list_pop(PyValue self, PyValue index);
// remove(self, item)
PyValue py_list_remove(PyValue self, PyValue item);
// clear(self)
PyValue py_list_clear(PyValue self);
// copy(self)
PyValue py_list_copy(PyValue self);
// reverse(self)
PyValue py_list_reverse(PyValue self);
// sort(self, *, key=..., reverse=...)
PyValue py_list_sort(PyValue self, PyValue key, PyValue reverse);

// ---- Methods of list, tuple and range alike.

// index(self, item, start=..., stop=...)
PyValue py_sequence_index(PyValue *arguments);
// count(self, item)
PyValue py_sequence_count(PyValue self, PyValue item);

// ---- Methods of dict.

// get(self, key, default=...)
PyValue py_dict_get(PyValue self, PyValue key, PyValue fallback);
// setdefault(self, key, default=...)
PyValue py_dict_setdefault(PyValue self, PyValue key, PyValue fallback);
// pop(self, key, default=...)
PyValue py_dict_pop(PyValue self, PyValue key, PyValue fallback);
// popitem(self)
PyValue py_dict_popitem(PyValue self);
// keys(self)
PyValue py_dict_keys(PyValue self);
// values(self)
PyValue py_dict_values(PyValue self);
// items(self)
PyValue py_dict_items(PyValue self);
// update(self, source=...)
PyValue py_dict_update(PyValue self, PyValue source);
// clear(self)
PyValue py_dict_clear(PyValue self);
// copy(self)
PyValue py_dict_copy(PyValue self);
// dict.fromkeys(keys, value=...), which has no `self`
PyValue py_dict_fromkeys(PyValue keys, PyValue value);

// ---- Methods of set.

// add(self, item)
PyValue py_set_add(PyValue self, PyValue item);
// remove(self, item)
PyValue py_set_remove(PyValue self, PyValue item);
// discard(self, item)
PyValue py_set_discard(PyValue self, PyValue item);
// pop(self)
PyValue py_set_pop(PyValue self);
// clear(self)
PyValue py_set_clear(PyValue self);
// copy(self)
PyValue py_set_copy(PyValue self);
// union(self, *others)
PyValue py_set_union(PyValue self, PyValue others);
// intersection(self, *others)
PyValue py_set_intersection(PyValue self, PyValue others);
// difference(self, *others)
PyValue py_set_difference(PyValue self, PyValue others);
// symmetric_difference(self, other)
PyValue py_set_symmetric_difference(PyValue self, PyValue other);
// update(self, *others)
PyValue py_set_update(PyValue self, PyValue others);
// intersection_update(self, *others)
PyValue py_set_intersection_update(PyValue self, PyValue others);
// difference_update(self, *others)
PyValue py_set_difference_update(PyValue self, PyValue others);
// symmetric_difference_update(self, other)
PyValue py_set_symmetric_difference_update(PyValue self, PyValue other);
// issubset(self, other)
PyValue py_set_issubset(PyValue self, PyValue other);
// issuperset(self, other)
PyValue py_set_issuperset(PyValue self, PyValue other);
// isdisjoint(self, other)
PyValue py_set_isdisjoint(PyValue self, PyValue other);

// ---- Methods of int and bool.

// bit_length(self)
PyValue py_int_bit_length(PyValue self);
// bit_count(self)
PyValue py_int_bit_count(PyValue self);

// ---- Methods of float.

// is_integer(self)
PyValue py_float_is_integer(PyValue self);

// ---- The math module.

// sqrt(x)
PyValue py_math_sqrt(PyValue x);
// cbrt(x)
PyValue py_math_cbrt(PyValue x);
// exp(x)
PyValue py_math_exp(PyValue x);
// exp2(x)
PyValue py_math_exp2(PyValue x);
// expm1(x)
PyValue py_math_expm1(PyValue x);
// log2(x)
PyValue py_math_log2(PyValue x);
// log10(x)
PyValue py_math_log10(PyValue x);
// log1p(x)
PyValue py_math_log1p(PyValue x);
// sin(x)
PyValue py_math_sin(PyValue x);
// cos(x)
PyValue py_math_cos(PyValue x);
// tan(x)
PyValue py_math_tan(PyValue x);
// asin(x)
PyValue py_math_asin(PyValue x);
// acos(x)
PyValue py_math_acos(PyValue x);
// atan(x)
PyValue py_math_atan(PyValue x);
// sinh(x)
PyValue py_math_sinh(PyValue x);
// cosh(x)
PyValue py_math_cosh(PyValue x);
// tanh(x)
PyValue py_math_tanh(PyValue x);
// asinh(x)
PyValue py_math_asinh(PyValue x);
// acosh(x)
PyValue py_math_acosh(PyValue x);
// atanh(x)
PyValue py_math_atanh(PyValue x);
// erf(x)
PyValue py_math_erf(PyValue x);
// erfc(x)
PyValue py_math_erfc(PyValue x);
// gamma(x)
PyValue py_math_gamma(PyValue x);
// degrees(x)
PyValue py_math_degrees(PyValue x);
// radians(x)
PyValue py_math_radians(PyValue x);
// fabs(x)
PyValue py_math_fabs(PyValue x);
// floor(x)
PyValue py_math_floor(PyValue x);
// ceil(x)
PyValue py_math_ceil(PyValue x);
// trunc(x)
PyValue py_math_trunc(PyValue x);
// modf(x)
PyValue py_math_modf(PyValue x);
// isnan(x)
PyValue py_math_isnan(PyValue x);
// isinf(x)
PyValue py_math_isinf(PyValue x);
// isfinite(x)
PyValue py_math_isfinite(PyValue x);
// log(x, base=...)
PyValue py_math_log(PyValue x, PyValue base);
// pow(x, y)
PyValue py_math_pow(PyValue x, PyValue y);
// atan2(y, x)
PyValue py_math_atan2(PyValue y, PyValue x);
// fmod(x, y)
PyValue py_math_fmod(PyValue x, PyValue y);
// copysign(x, y)
PyValue py_math_copysign(PyValue x, PyValue y);
// hypot(*coordinates)
PyValue py_math_hypot(PyValue coordinates);
// dist(p, q)
PyValue py_math_dist(PyValue p, PyValue q);
// isclose(a, b, *, rel_tol=..., abs_tol=...)
PyValue py_math_isclose(PyValue *arguments);
// fsum(iterable)
PyValue py_math_fsum(PyValue iterable);
// prod(iterable, *, start=...)
PyValue py_math_prod(PyValue iterable, PyValue start);
// factorial(n)
PyValue py_math_factorial(PyValue n);
// isqrt(n)
PyValue py_math_isqrt(PyValue n);
// gcd(*integers)
PyValue py_math_gcd(PyValue integers);
// lcm(*integers)
PyValue py_math_lcm(PyValue integers);
// comb(n, k)
PyValue py_math_comb(PyValue n, PyValue k);
// perm(n, k=...)
PyValue py_math_perm(PyValue n, PyValue k);

// ---- The random module.

// seed(a=...)
PyValue py_random_seed(PyValue a);
// random()
PyValue py_random_random(void);
// getrandbits(k)
PyValue py_random_getrandbits(PyValue k);
// randrange(start, stop=..., step=...)
PyValue py_random_randrange(PyValue start, PyValue stop, PyValue step);
// randint(a, b)
PyValue py_random_randint(PyValue a, PyValue b);
// uniform(a, b)
PyValue py_random_uniform(PyValue a, PyValue b);
// choice(seq)
PyValue py_random_choice(PyValue seq);
// choices(population, weights=..., *, cum_weights=..., k=...)
PyValue py_random_choices(PyValue *arguments);
// shuffle(x)
PyValue py_random_shuffle(PyValue x);
// sample(population, k)
PyValue py_random_sample(PyValue population, PyValue k);
// gauss(mu=..., sigma=...)
PyValue py_random_gauss(PyValue mu, PyValue sigma);
// normalvariate(mu=..., sigma=...)
PyValue py_random_normalvariate(PyValue mu, PyValue sigma);
// expovariate(lambd)
PyValue py_random_expovariate(PyValue lambd);

// ---- The string module. The front end has its constants, and math's.

// capwords(s, sep=...)
PyValue py_string_capwords(PyValue s, PyValue sep);

// ---- The sys module. `sys.exit` is py_exit, and `sys.stdin` is { PY_OBJECT, &py_stdin }.

extern PyObject py_stdin, py_stdout, py_stderr;
// The value of `sys.argv`.
PyValue py_sys_argv(void);

// ---- Methods of those streams, whose class is py_stream_class.

// read(self, size=...)
PyValue py_stream_read(PyValue self, PyValue size);
// readline(self)
PyValue py_stream_readline(PyValue self);
// readlines(self)
PyValue py_stream_readlines(PyValue self);
// write(self, text)
PyValue py_stream_write(PyValue self, PyValue text);
// flush(self)
PyValue py_stream_flush(PyValue self);

#endif
