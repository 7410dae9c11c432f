import rj

document = rj.Document()
document.Parse('{"project":"tea","stars":10}')
stars = document["stars"]
stars.SetInt(stars.GetInt() + 1)
print(document["project"].GetString())
buffer = rj.StringBuffer()
document.Accept(rj.Writer[rj.StringBuffer](buffer))
print(buffer.GetString())
