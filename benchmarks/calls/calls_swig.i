%module(directors="1") calls_swig
%{
#include "api.h"
%}
%include <std_string.i>
%include <std_vector.i>
%template(Doubles) std::vector<double>;
%feature("director") Listener;
%ignore Bag;
%ignore apply;
%ignore fail;
%include "api.h"
