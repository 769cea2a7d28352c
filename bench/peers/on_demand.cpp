// A solver on simdjson's On Demand interface, as fast as ordinary care makes it: the file is
// mapped, no memory is allocated for a record, the tree is an array of parents, and only x's
// descendants are summed. It prints what `treecolor solve --no-header` does, for valid JSON Lines.
// It must be told if the labels are floats, or if the file is one list, so it loses no time on
// that.
#include <fcntl.h>
#include <simdjson.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <vector>

namespace
{

namespace json = simdjson::ondemand;

// Maps the file over a larger blank mapping, which is the padding that simdjson reads into.
std::string_view map_padded(const char *path)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        throw std::system_error(errno, std::generic_category(), path);
    auto size = static_cast<size_t>(status.st_size);
    void *text = mmap(nullptr, size + simdjson::SIMDJSON_PADDING, PROT_READ,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (text == MAP_FAILED || mmap(text, size, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE,
                                   descriptor, 0) == MAP_FAILED)
        throw std::system_error(errno, std::generic_category(), path);
    return {static_cast<const char *>(text), size};
}

class Rows
{
  public:
    void cell(std::string_view text, char after = ',')
    {
        end = std::copy(text.begin(), text.end(), end);
        *end++ = after;
    }

    void cell(int64_t value)
    {
        end = std::to_chars(end, end + 20, value).ptr;
        *end++ = ',';
    }

    void end_row()
    {
        cell(",ok,", '\n');
        if (end - bytes > flush_at)
            flush();
    }

    void flush()
    {
        auto length = static_cast<size_t>(end - bytes);
        if (std::fwrite(bytes, 1, length, stdout) != length || std::fflush(stdout) != 0)
            throw std::system_error(errno, std::generic_category(), "standard output");
        end = bytes;
    }

  private:
    static constexpr ptrdiff_t flush_at = 1 << 16;
    char bytes[2 * flush_at]; // the second half has room for any row, since a path is far shorter
    char *end = bytes;
};

// Nodes in level order. The children of node k are in slots 2k + 2 and 2k + 3; the root is in 1.
class Tree
{
  public:
    template <typename Number> void read(json::array entries, size_t most_nodes)
    {
        if (labels.size() < most_nodes) {
            labels.resize(most_nodes);
            slots.resize(most_nodes);
        }
        uint32_t count = 0;
        uint32_t slot = 1;
        for (auto entry : entries) {
            Number label;
            if (entry.get(label) == simdjson::SUCCESS) {
                labels[count] = static_cast<int64_t>(label);
                if (slot > 2 * count + 1)
                    throw std::runtime_error("a value has no parent");
                slots[count++] = slot;
            } else if (!entry.is_null()) {
                throw std::runtime_error("an entry is neither a label nor null");
            }
            slot++;
        }
        n = count;
    }

    void solve(int64_t x, Rows &out)
    {
        static constexpr std::string_view names[] = {"left", "right", "parent"};
        auto found = std::find(labels.begin(), labels.begin() + n, x);
        if (found == labels.begin() + n)
            throw std::runtime_error("x is not in the tree");
        auto red = static_cast<uint32_t>(found - labels.begin());

        uint32_t regions[3] = {};
        uint32_t neighbours[3] = {0, 0, parent(red)};
        sizes.assign(n, 1);
        for (uint32_t node = n - 1; node > red && parent(node) >= red; node--) {
            sizes[parent(node)] += sizes[node];
            if (parent(node) == red) {
                regions[slots[node] % 2] = sizes[node];
                neighbours[slots[node] % 2] = node;
            }
        }
        regions[2] = n - sizes[red];
        auto best = std::max_element(regions, regions + 3) - regions;

        out.cell(n);
        out.cell(x);
        for (uint32_t size : regions)
            out.cell(size);
        if (n > 1) {
            out.cell(names[best]);
            out.cell(labels[neighbours[best]]);
        } else {
            out.cell(",");
        }
        out.cell(regions[best]);
        out.cell(n - regions[best]);
        out.cell(2 * regions[best] > n ? "true" : "false");
    }

    uint32_t n = 0;

  private:
    uint32_t parent(uint32_t node) const
    {
        return slots[node] / 2 - 1;
    }

    std::vector<int64_t> labels;
    std::vector<uint32_t> slots;
    std::vector<uint32_t> sizes;
};

class Solver
{
  public:
    explicit Solver(const char *path) : name(path), text(map_padded(path))
    {
    }

    template <typename Number> void solve_lines()
    {
        while (!text.empty()) {
            size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
            // Left alone, the parser would allocate again for each record that is a little longer.
            if (length > parser.capacity() && parser.allocate(2 * length) != simdjson::SUCCESS)
                throw std::bad_alloc();
            json::document record = iterate(length);
            solve<Number>(record, length / 2);
            text.remove_prefix(length);
        }
        out.flush();
    }

    void solve_list()
    {
        constexpr size_t most_nodes = 1000; // it is only run on small trees
        json::document list = iterate(text.size());
        for (json::object record : list)
            solve<int64_t>(record, most_nodes);
        out.flush();
    }

  private:
    json::document iterate(size_t length)
    {
        return parser.iterate(text.data(), length, text.size() + simdjson::SIMDJSON_PADDING);
    }

    template <typename Number, typename Record> void solve(Record &record, size_t most_nodes)
    {
        tree.read<Number>(record["root"].get_array(), most_nodes);
        if (uint64_t(record["n"]) != tree.n)
            throw std::runtime_error("n is not the count");
        out.cell(name);
        out.cell(++case_no);
        out.cell("");
        tree.solve(record["x"], out);
        out.end_row();
    }

    std::string_view name;
    std::string_view text;
    json::parser parser;
    Tree tree;
    Rows out;
    int64_t case_no = 0;
};

} // namespace

int main(int argc, char **argv)
{
    try {
        std::string_view layout = argc == 3 ? argv[2] : "";
        if (argc != 2 && layout != "floats" && layout != "list")
            throw std::invalid_argument("usage: on_demand FILE [floats|list]");
        static Solver solver(argv[1]);
        if (layout == "list")
            solver.solve_list();
        else if (layout == "floats")
            solver.solve_lines<double>();
        else
            solver.solve_lines<int64_t>();
    } catch (const std::exception &error) {
        std::fprintf(stderr, "on_demand: %s\n", error.what());
        return 1;
    }
}
