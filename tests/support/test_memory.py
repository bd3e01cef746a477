"""How much memory is free."""

from tmvacv.support.memory import free_bytes


def test_free_memory_is_what_other_processes_and_the_control_group_leave(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    write("proc/meminfo", "MemTotal:  64000000 kB\nMemFree:  1000 kB\nMemAvailable:  3000000 kB\n")
    assert free_bytes(tmp_path) == 3_072_000_000
    write("proc/self/cgroup", "0::/job/step\n")
    write("sys/fs/cgroup/job/step/memory.max", "max\n")
    for name, text in (
        ("max", "2000"),
        ("current", "1500"),
        ("stat", "anon 1200\nfile_mapped 7\nfile 300\nshmem 50\n"),
    ):
        write(f"sys/fs/cgroup/job/memory.{name}", text)
    assert free_bytes(tmp_path) == 750
