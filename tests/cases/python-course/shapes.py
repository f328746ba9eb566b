import math


class Shape:
    count = 0

    def __init__(self, name):
        self.name = name
        Shape.count += 1

    def area(self):
        raise NotImplementedError("subclasses must define area")

    def __repr__(self):
        return f"{type(self).__name__}({self.name!r}, area={self.area():.3f})"

    def __lt__(self, other):
        return self.area() < other.area()


class Circle(Shape):
    def __init__(self, radius):
        Shape.__init__(self, "circle")
        self.radius = radius

    def area(self):
        return math.pi * self.radius ** 2


class Rectangle(Shape):
    def __init__(self, width, height, name="rectangle"):
        super().__init__(name)
        self.width, self.height = width, height

    def area(self):
        return self.width * self.height


class Square(Rectangle):
    def __init__(self, side):
        super(Square, self).__init__(side, side, name="square")


shapes = [Circle(1.5), Rectangle(2, 3), Square(2)]
print(sorted(shapes), Shape.count, max(shapes).name)
print([isinstance(shape, Rectangle) for shape in shapes], issubclass(Square, Shape))
Shape("blob").area()
