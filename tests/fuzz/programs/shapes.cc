// Has namespaces, a method that is defined outside its class, a template and a lambda.
volatile int sink;

namespace shop
{
struct Square {
    int side;
    int area() const;
};

namespace
{
template <typename Number> Number twice(Number number)
{
    sink = number;
    return number + number;
}
} // namespace

__attribute__((noinline)) int Square::area() const
{
    return twice(side) * side;
}
} // namespace shop

int main()
{
    auto measure = [](int side) { return shop::Square{ side }.area(); };
    return measure(sink) + 1;
}
